#include "sample.hpp"

namespace hashline {
namespace {

TEST(DocComments, AreAttributesInRust) {
  expect_blocks("a.rs", R"(
//! The crate.  @@ no
/// Adds.  @@ 2-5
/// Twice.  @@ no
#[inline]  @@ 4-5 from 2
fn a() {}  @@ 5-5 from 2
// A note.  @@ no
fn b() {}  @@ 7-7
/** Still its own. */

struct C {  @@ 10-13 from 8
    /// A field.
    d: u8,  @@ 12-12 from 11
}
//// A ruler.
fn e() {}  @@ 15-15
)");
}

TEST(DocComments, GoWithTheDefinitionJustBelow) {
  expect_blocks("a.ts", R"(
/** The file. */
import a from "a";  @@ 2-2
/**  @@ 3-7
 * Runs.  @@ no
 */
// eslint-disable-next-line
export function f() {}  @@ 7-7 from 3
/** A section. */  @@ no

class B {  @@ 10-17
  /** Stops. */
  @bound
  stop() {  @@ 13-16 from 11
    /** A remark. */
    return;  @@ 15-15
  }
}
/** @typedef {number} C */
/** Its own. */
const d = 1;  @@ 20-20 from 19
/** @license MIT */
function e() {}  @@ 22-22
/* A note. */
function g() {}  @@ 24-24
let h; /** About h. */
let i;  @@ 26-26
)");
}

TEST(DocComments, InDoxygensStyles) {
  expect_blocks("a.cpp", R"(
/** @file */
int a;  @@ 2-2
/// One.
/// Two.
template <class T>
void b() {  @@ 6-9 from 3
  /** A remark. */
  c();  @@ 8-8
}
int d;
///< About d.
int e;  @@ 12-12
/*! Three. */
#define F 3  @@ 14-14 from 13
/*********/
int g;  @@ 16-16
/// About the macro.
DEFINE_X(h)  @@ 18-18 from 17

int i;  @@ 20-20
)");
}

TEST(DocComments, InOtherLanguages) {
  const struct {
    const char* path;
    const char* text;
    const char* expected;
  } cases[] = {
      {"A.java", "class A {\n/** B. */\n@C\nvoid d() {}\n}\n", "4-4 from 2"},
      {"A.cs", "class A {\n/// <summary>\n/// </summary>\nvoid D() {}\n}\n", "4-4 from 2"},
      {"a.swift", "let a = 1\n/// B.\n@MainActor\nfunc d() {}\n", "4-4 from 2"},
      {"a.kt", "val a = 1\n/** B.\n */\nfun d() {}\n", "4-4 from 2"},
      {"a.php", "<?php\n/** B. */\n#[C]\nfunction d() {}\n", "4-4 from 2"},
      {"a.lua", "-- A note.\n--- B.\n-- @return c\nfunction d() end\n", "4-4 from 2"},
      {"a.go", "package a\n// D runs.\n//go:noinline\nfunc D() {}\n", "4-4 from 2"},
      {"a.go", "package a\nfunc D() {\n// A note.\nb()\n}\n", "4-4"},
      {"a.go", "package a\n// A section.\n\nfunc D() {}\n", "4-4"},
      {"a.rb", "# frozen_string_literal: true\n# B.\n# @return [C]\ndef d; end\n", "4-4 from 2"},
      {"a.js", "let a\n/** B.\n */\nA.d = function () {}\n", "4-4 from 2"},
      {"a.js", "let a\n/** B.\n */\nexport const d = 1\n", "4-4 from 2"},
      {"a.py", "a = 1\n# A note.\n# More.\ndef d(): pass\n", "4-4"},
  };
  for (const auto& [path, text, expected] : cases) {
    EXPECT_EQ(Sample(path, text).block(4), expected) << text;
  }
}

TEST(DocComments, GoWithNoDirectiveButADefine) {
  expect_blocks("a.cs", R"(
/// A.
#pragma warning disable 1  @@ 2-2
class A {
  /// B.
#if DEBUG
  [Obsolete]
#endif
  int B => 1;  @@ 5-8 from 4
}
)");
  expect_blocks("a.c", R"(
/** A. */
#pragma weak a  @@ 2-2
int a(void);
/** B. */
#define B 1  @@ 5-5 from 4
)");
}

TEST(DocComments, InLongFormAndAboveAPrivateMethod) {
  expect_blocks("a.lua", R"(
--[[-- Runs.
Twice. ]]
function a() end  @@ 3-3 from 1
--[[ A note. ]]
function b() end  @@ 5-5
)");
  expect_blocks("a.rb", R"(
class A
  # Runs.
  private def b  @@ 3-4 from 2
  end
  # Helpers.
  private  @@ 6-6
  def c; end
end
)");
}

}  // namespace
}  // namespace hashline
