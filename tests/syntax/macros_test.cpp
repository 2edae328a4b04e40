#include "sample.hpp"

namespace hashline {
namespace {

TEST(Macros, AreNoPartOfTheFunctionBelow) {
  for (const char* path : {"a.c", "a.cpp"}) {
    expect_blocks(path, R"(
DEFINE_X(a)  @@ 1-1

int g(void) {  @@ 3-4
}
BEGIN_DECLS  @@ 5-5

static int  @@ 7-10
h(void)  @@ 7-10
{  @@ 7-10
}
DEFINE_X(b)  @@ 11-11
DEFINE_X(c)  @@ no
size_t i(void) {  @@ 13-14
}
define_x(d)  @@ 15-15
/* j */
struct j {  @@ 17-18
};
static DEFINE_LOCK(k)  @@ no

int l(void) {  @@ 21-22
}
END_DECLS  @@ 23-23
)");
  }
}

TEST(Macros, MayBeTheTypeOfTheFunctionBelow) {
  expect_blocks("a.c", R"(
INLINE(int)  @@ 1-4
f(const char *a)  @@ 1-4
{
}
BOOL  @@ 5-7
g(void) {  @@ 5-7
}
EXTERN(void) h(  @@ 8-9
    int a);
size_t  @@ no
WINAPI i(void) {  @@ no
}
int j(a)  @@ no
    int a;
{  @@ no
}
)");
}

TEST(Macros, AreNoPartOfAMemberOrAStatement) {
  expect_blocks("a.h", R"(
class EXPORT Box : public Base {  @@ 1-22
  Q_OBJECT  @@ 2-2
 public:
  NO_COPY(Box)  @@ no
  Box() {}  @@ 5-5
  NO_MOVE(Box)
  ~Box();  @@ 7-7
  void run()  @@ 8-20
      EXCLUDES(lock_) {  @@ 8-20
    BEGIN_THREADS  @@ no
    work();  @@ 11-11
    TRACE(a)  @@ 12-12

    if (a) {  @@ 14-15
    }
    FOR_EACH(b, c)  @@ 16-17
      use(b);  @@ 17-17
    TRY {  @@ 18-19
    } CATCH(...) {}
  }
  int a_ GUARDED_BY(lock_);  @@ 21-21
};
)");
}

TEST(Macros, AreNoPartOfANeighbourThatLooksLikeTheirRest) {
  expect_blocks("a.c", R"(
DEFINE_X(a)
vector(int) f(void) {  @@ 2-3
}
BEGIN_A BEGIN_B
int g(void) {  @@ 5-10
  if (a)  @@ 6-9
    TRACE(a)
  else
    b();
}
struct type h = {  @@ 11-14
  HEAD_INIT(NULL, 0)  @@ no
  .name = "h",
};
struct unended {  @@ no
}
int i(void) {
}
)");
}

TEST(Macros, BelowAnAttributeAreOneMore) {
  expect_blocks("a.cpp", R"(
[[deprecated]]  @@ 1-4
ALWAYS_INLINE  @@ 2-4 from 1
void f() {  @@ 3-4 from 1
}
#ifdef A
[[deprecated]]
#endif
void g() {}  @@ no
)");
}

TEST(Macros, AreDefinedUpToTheirLastContinuation) {
  expect_blocks("a.c", R"(
#define SWAP(a, b) do { \  @@ 1-4
  int t = a; /* keep */ \  @@ no
  a = b; b = t; \  @@ no
} while (0)  @@ no
#define ONE 1 /* a comment  @@ 5-6
  of two lines */
int f(void);  @@ 7-7
)");
}

TEST(Conditions, AreNeverPartedFromTheirPartners) {
  expect_blocks("a.c", R"(
int f(void) {  @@ 1-15
#ifdef A  @@ no
  if (a) {  @@ no
#else
  if (b) {  @@ no
#endif  @@ no
  }
#if B  @@ 8-14
  c();  @@ 9-9
#elif C  @@ 10-13
  d();
#else  @@ 12-13
  e();
#endif
}
#ifdef A
int g(int a)  @@ no
#else
int g(void)  @@ no
#endif
{  @@ no
}
)");
  expect_blocks("a.swift", R"(
switch a {  @@ 1-8
case 1:
  b()  @@ 3-3
#if DEBUG  @@ 4-7
case 2:
  c()  @@ 6-6
#endif
}
)");
}

TEST(Macros, InRustTakeNoStatementAfterTheirBraces) {
  expect_blocks("a.rs", R"(
fn f() {  @@ 1-5
    pin! {  @@ no
    }
    (a).b();
}
)");
}

TEST(BareWords, AreNoPartOfTheDefinitionBelow) {
  expect_blocks("A.java", R"(
class A {
  PLACEHOLDER  @@ no

  void f() {  @@ 4-5
  }
}
)");
  expect_blocks("A.cs", R"(
class A {
  PLACEHOLDER  @@ no

  void F() {  @@ 4-5
  }
}
)");
  expect_blocks("a.css", R"(
PLACEHOLDER  @@ no

.a {  @@ 3-4
}
b,  @@ 5-8

c {
}
)");
}

TEST(Macros, LeaveAnIfInDoubtWhoseElseFollowsTheEndif) {
  expect_blocks("a.c", R"(
void f(void) {  @@ 1-11
#ifdef A
  if (a)  @@ no
    b();  @@ 4-4
#else
  if (c)  @@ no
    d();
#endif
  else
    e();
}
)");
}

TEST(Macros, TakeNoBodyAcrossADirectiveAndNoDirectiveIsAValue) {
  expect_blocks("a.c", R"(
void f(void) {  @@ 1-5
RULE_SETUP  @@ no
#line 4 "a.l"
{ b(); }  @@ no
}
)");
  expect_blocks("a.h", R"(
enum {  @@ 1-6
  COUNT =  @@ no
#define OP(name, size) +1  @@ 3-3
#include "list.h"
#undef OP
};
)");
}

}  // namespace
}  // namespace hashline
