#include "hashline/text/text.hpp"
#include "sample.hpp"

namespace hashline {
namespace {

TEST(Blocks, TakeExportsAndWholeChains) {
  for (const char* path : {"a.ts", "a.tsx", "a.js"}) {
    expect_blocks(path, R"(
export const f = () => {  @@ 1-13
  if (a) {  @@ 2-6
    b("}");  @@ 3-3
  } else if (c) {  @@ no, use 4-6
    d();
  }  @@ no
  try {  @@ 7-11
  }
  catch (e) {  @@ 9-10
  }
  finally {}
  // done  @@ no
}; // f
  @@ no
// next
)");
  }
}

TEST(Blocks, AreNamedByTheLineThatEndsTheirHeader) {
  expect_blocks("a.ts", R"(
export async function f(  @@ 1-9
  a: number,  @@ 2-2
  b: { c: string },  @@ 3-3
): Promise<void> {  @@ 1-9
  if (a &&
      b) {  @@ 5-8
  } else {
  }
}
class A
  extends B {  @@ 10-15
  constructor(
    private a: number,
  ) {}  @@ 12-14
}
function g()
{  @@ 16-20
  {  @@ 18-19
  }
}
)");
}

TEST(Blocks, LeaveDecoratorsToADeletion) {
  expect_blocks("a.ts", R"(
@Component({  @@ 1-10
  a: 1,  @@ 2-2
})
export class A {  @@ 4-10 from 1
  @Input()  @@ 5-8
  @Other()  @@ 6-8 from 5
  run() {  @@ 7-8 from 5
  }
  @Input() name: string;  @@ 9-9
}
)");
  expect_blocks("a.py", R"(
@first  # why  @@ 1-7
# between
@second(  @@ 3-7 from 1
    1)
async def f(  @@ 5-7 from 1
):  @@ 5-7 from 1
    pass
)");
}

TEST(Blocks, RefuseToShareALine) {
  expect_blocks("a.js", R"(
a(); if (b) {  @@ no, use 1-2
}
if (b) {  @@ no, use 3-4
} a();
fetch(url)  @@ 5-7
  .then(() => {  @@ no, use 6-7
  });
/* why */ run(); /* and  @@ 8-9
  why not */  @@ no
const text = `  @@ 10-13
if (a) {  @@ no
${b}  @@ no
}`;
)");
}

TEST(Blocks, TakeTheirSeparator) {
  expect_blocks("a.js", R"(
const o = {
  a: {  @@ 2-3
  }, // a
  b() {  @@ 4-5
  },
}
first()  @@ 7-7
;[1].forEach(() => {  @@ 8-9
})
switch (a) {
  case 1:  @@ 11-12
    b()  @@ 12-12
  // two
  default:
}
)");
}

TEST(Blocks, FollowJsxElements) {
  expect_blocks("a.tsx", R"(
const a = (
  <ul  @@ 2-7
    id="a">
    {items.map((item) => (  @@ 4-6
      <li />  @@ 5-5
    ))}
  </ul>  @@ no
);
)");
}

TEST(Blocks, NeverTakePythonSiblings) {
  expect_blocks("a.py", R"(
def f():  @@ 1-17
    if a:  @@ 2-7
        b()  @@ 3-3
    elif c:  @@ 4-7
        d()
    else:  @@ 6-7
        e()  # kept
        # dropped

    try:  @@ 10-15
        """  @@ 11-13
        def g():  @@ no
        """
    except A:  @@ 14-15
        pass
    a, b = (  @@ 16-17
        1, 2)
    # dropped
x = 1; y = 2  @@ no, use 19-19
)");
}

TEST(Blocks, NeverTakeYamlSiblings) {
  expect_blocks("a.yml", R"(
jobs:  @@ 1-10
  build:  @@ 2-8
    - name: a  @@ 3-6
      run: |  @@ 4-6
        if: x  @@ no
        # text
    - [a,  @@ 7-8
       b]
  # about test
  test: {a: 1}  # kept  @@ 10-10

---  @@ no
- a  @@ 13-13
- b
)");
}

TEST(Blocks, SurviveInvalidUtf8) {
  const Sample sample("a.py", "def f():\n    s = 'caf\xE9'  # \xFF\ndef g():\n    pass\n");
  EXPECT_EQ(sample.block(1), "1-2");
  EXPECT_EQ(sample.block(3), "3-4");
}

TEST(Blocks, IgnoreErrorsElsewhere) {
  expect_blocks("a.js", R"(
function f() {  @@ 1-3
  a();
}
let = = 1;
function g() {  @@ 5-7
  b(1 2);
}
fetch(url)  @@ 8-10
  .then(() => {
  });
)");
}

TEST(Blocks, AreRefusedWhenAnErrorMovesTheirEnd) {
  expect_blocks("unclosed.js", R"(
function f() {  @@ no
  if (a) {  @@ no
    b();  @@ 3-3
}
function g() {
}
)");
  expect_blocks("overclosed.js", R"(
function f() {  @@ no
  a();
  }
  b();
}
)");
  expect_blocks("Overclosed.java", R"(
public class A {  @@ no
  public void f() {  @@ no
    if (a) {  @@ 3-4
    }
    }
  }
  void g() {}
}
)");
  expect_blocks("unclosed.cpp", R"(
namespace n {  @@ no
class A {  @@ no
  void f() {  @@ no
};
}  // namespace n
)");
  expect_blocks("unclosed.py", R"(
def f():  @@ no
    a = (1,
def g():
    pass
)");
  expect_blocks("overclosed.rb", R"(
def f  @@ no
  a
  end
  b
end
)");
}

TEST(Reparse, FollowsSeveralSplices) {
  const Sample before("a.py", "def f():\n    a()\ndef g():\n    b()\ndef h():\n    c()");
  const LineEdit edits[] = {{{0, 0}, {"import a", ""}}, {{2, 4}, {}}, {{6, 6}, {"    d()"}}};
  const std::vector<Splice> splices = make_splices(before.lines, edits);
  const Text after(apply_splices(before.text, splices));
  const SyntaxTree tree = before.tree.reparse(before.lines, after.lines(), splices).value();
  EXPECT_FALSE(tree.has_errors());
  EXPECT_EQ(std::get<Block>(find_block(tree, after.lines(), 4)).replaced, (LineSpan{4, 7}));
  EXPECT_EQ(before.block(5), "5-6");
}

TEST(Reparse, SeesWhatWasMaskedBefore) {
  const Sample before("a.html", "<ul>\n{#\n</ul>\n#}\n</ul>\n");
  EXPECT_EQ(before.block(1), "1-5");
  const LineEdit edits[] = {{{3, 5}, {}}};
  const std::vector<Splice> splices = make_splices(before.lines, edits);
  const Text after(apply_splices(before.text, splices));
  const SyntaxTree tree = before.tree.reparse(before.lines, after.lines(), splices).value();
  EXPECT_EQ(std::get<Block>(find_block(tree, after.lines(), 0)).replaced, (LineSpan{0, 3}));
}

TEST(Blocks, AreRefusedPastTheEnd) {
  EXPECT_EQ(Sample("a.py", "").block(1), "no");
}

}  // namespace
}  // namespace hashline
