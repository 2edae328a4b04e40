#include "sample.hpp"

namespace hashline {
namespace {

TEST(Blocks, InC) {
  expect_blocks("a.c", R"(
static int  @@ 1-15
count(void)  @@ 1-15
{  @@ 1-15
  if (a)  @@ 4-8
    puts("}");
  else  @@ 6-8
  {  @@ 6-8
  }
  for_each(item, list) {  @@ 9-11
    use(item);
  }
  for_each(item, list)  @@ 12-14
  {  @@ 12-14
  }
}
typedef struct {  @@ 16-18
  int a;  @@ 17-17
} pair;
#define TWICE(x) \  @@ 19-20
  ((x) * 2)  @@ no
#ifdef A  @@ 21-24
struct s {  @@ 22-23
};
#endif
)");
}

TEST(Blocks, InCpp) {
  expect_blocks("a.cpp", R"text(
namespace n {  @@ 1-18
template <typename T>  @@ 2-11
  requires Small<T>
class Box {  @@ 4-11 from 2
 public:
  [[nodiscard]]  @@ 6-8
  int size() const {  @@ 7-8 from 6
  }
  Box()  @@ 9-10
      : a_(R"(})"), b_{1} {}  @@ 9-10
};
void f() {
  try {  @@ 13-15
  } catch (...) {  @@ no, use 14-15
  }
  auto g = [] {};  @@ 16-16
}
}  // namespace n
)text");
}

TEST(Blocks, InGo) {
  expect_blocks("a.go", R"(
package a  @@ 1-1
func (s *S) Run(  @@ 2-14
	a int,
) error {  @@ 2-14
	if a > 0 {  @@ 5-7
	} else {  @@ no, use 6-7
	}
	switch a {  @@ 8-13
	case 1:  @@ 9-11
		b := `}`  @@ 10-10
		c()
	default:
	}
}
)");
}

TEST(Blocks, InRust) {
  expect_blocks("a.rs", R"(
#![allow(unused)]  @@ 1-1
#[derive(Debug)]  @@ 2-6
pub struct A {  @@ 3-6 from 2
    #[serde(skip)]
    a: u8,  @@ 5-5 from 4
}
fn f<T>(a: T)  @@ 7-16
where
    T: Copy,
{  @@ 7-16
    match a {  @@ 11-15
        1 => {  @@ 12-13
        }
        _ => '}',  @@ 14-14
    }
}
)");
}

TEST(Blocks, InJava) {
  expect_blocks("A.java", R"(
class A {  @@ 1-16
  @Override  @@ 2-15
  @Named("}")
  public void run()  @@ 4-15 from 2
      throws E {  @@ 4-15 from 2
    if (a)  @@ 6-11
    {  @@ 6-11
    }
    else  @@ 9-11
    {  @@ 9-11
    }
    try (var a = b()) {  @@ 12-14
    } finally {
    }
  }
}
)");
}

TEST(Blocks, InCSharp) {
  expect_blocks("A.cs", R"(
namespace N  @@ 1-16
{  @@ 1-16
    [Serializable]  @@ 3-15
    public class A  @@ 4-15 from 3
    {  @@ 4-15 from 3
        public int Size  @@ 6-9
        {  @@ 6-9
            get { return 1; }  @@ 8-8
        }
        void Run()
        {
            foreach (var a in b)  @@ 12-13
                Log($"{a}}}");
        }
    }
}
)");
}

TEST(Blocks, InPhp) {
  expect_blocks("a.php", R"(
<?php  @@ no
#[Entity]  @@ 2-15
final class A  @@ 3-15 from 2
{  @@ 3-15 from 2
    public function run(): void  @@ 5-14
    {
        if ($a) {  @@ 7-10
        } elseif ($b) {
        } else {
        }
        echo <<<TEXT  @@ 11-13
        $a }  @@ no
        TEXT;
    }
}
)");
}

TEST(Blocks, InKotlin) {
  expect_blocks("a.kt", R"(
class A(  @@ 1-14
  val a: Int,  @@ 2-2
) : B() {  @@ 1-14
  @Test  @@ 4-13
  fun run(
  ) {  @@ 5-13 from 4
    when (a) {  @@ 7-10
      1 -> {  @@ 8-9
      }
    }
    items.forEach {  @@ 11-12
    }
  }
}
@Throws(E::class)  @@ 15-17
fun go(a: Long = 0L): B {  @@ 16-17 from 15
}
)");
}

TEST(Blocks, InSwift) {
  expect_blocks("a.swift", R"(
struct A {  @@ 1-14
  @MainActor  @@ 2-13
  func run(
  ) {  @@ 3-13 from 2
    guard let a = b else {  @@ 5-7
      return  @@ 6-6
    }
    if a,
      b {  @@ 8-12
    }
    else {  @@ 11-12
    }
  }
}
)");
}

TEST(Blocks, MayEndAtTheMarginOfTheirBodyInC) {
  expect_blocks("a.c", R"(
int f(int a) {  @@ 1-6
  if (a) {  @@ 2-4
    b();
    }
  return a;  @@ 5-5
  }
)");
}

TEST(Blocks, OfAFlatNamespaceAreDoubtfulBesideACloserTooMany) {
  expect_blocks("a.cpp", R"(
namespace a {  @@ no
void f() {  @@ 2-4
  b();
}
}
int c;  @@ 6-6
}
)");
}

TEST(Blocks, LeaveTheAttributeOfAMatchInRust) {
  expect_blocks("a.rs", R"(
fn f() {
    match a {  @@ 2-8
        #![allow(b)]  @@ no
        C => {  @@ 4-6
            d();
        }
        _ => {}  @@ 7-7
    }
}
)");
}

}  // namespace
}  // namespace hashline
