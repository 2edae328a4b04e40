"""Rewrites formatted code in a careless style, by patterns that share nothing with our lexers.

The result need not mean the same, nor be valid: a trial that the formatter rejects is drawn again.
"""

import random
import re
from dataclasses import dataclass

STRING, COMMENT, END = "\ue000", "\ue001", "\ue002"
MASK = re.compile(f"[{STRING}{COMMENT}]([\ue100-\uf8ff]){END}")
FIRST_MASK = 0xE100
QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
SLASHED = r"//[^\n]*|/\*.*?\*/"
LITERALS = {
    "python": (r"#[^\n]*", r'""".*?"""|' + r"'''.*?'''|" + QUOTED),
    "script": (SLASHED, r"`(?:\\.|[^`\\])*`|(?<=[(= ])/[^ />\n](?:\\.|[^/\\\n])*/|" + QUOTED),
    "c": (SLASHED + r"|^#(?:\\\n|[^\n])*", r'R"\(.*?\)"|' + QUOTED),
    "go": (SLASHED, r"`[^`]*`|" + QUOTED),
    "rust": (SLASHED, r'''r#".*?"#|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\\n])\''''),
}
OPERATOR = r"(?:[-+*/%|&:]?=|[=!<>]=|[=!]==|=>|&&|\|\||[+*%])"
HABITS = """quotes tight padded joined split commas semicolons indentation braces one-liners
no-parentheses parentheses no-blanks comments""".split()


class Masked:
    """A file in which each string and comment is three private characters on one line."""

    def __init__(self, language: str, text: str) -> None:
        self.literals: list[str] = []
        pattern = re.compile("({})|{}".format(*LITERALS[language]), re.DOTALL | re.MULTILINE)
        self.lines = pattern.sub(self._mask, text).splitlines(keepends=True)

    def _mask(self, found: re.Match[str]) -> str:
        self.literals.append(found[0])
        return (COMMENT if found[1] else STRING) + chr(FIRST_MASK + len(self.literals) - 1) + END

    def literal(self, mask: re.Match[str]) -> str:
        return self.literals[ord(mask[1]) - FIRST_MASK]

    def plain(self, text: str) -> str:
        return MASK.sub(self.literal, text)


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


@dataclass(frozen=True)
class Style:
    language: str
    habits: frozenset[str]
    margin: str
    """The indentation that stays as it is."""

    @staticmethod
    def drawn(rng: random.Random, language: str, margin: str) -> "Style":
        habits = frozenset(habit for habit in HABITS if rng.random() < 0.45)
        return Style(language, habits, margin if language == "python" else "")

    def indented(self, text: str) -> str:
        def other(found: re.Match[str]) -> str:
            blanks = found[1].expandtabs(4)
            return self.margin + (blanks * 2 if self.language in ("script", "c") else blanks[::2])

        if "indentation" not in self.habits:
            return text
        return re.sub(f"(?m)^{self.margin}([ \t]+)", other, text)

    def applied(self, masked: Masked, text: str) -> str:
        for habit, pattern, replacement in self._rewrites():
            if habit in self.habits:
                text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
        return MASK.sub(lambda mask: self._literal(masked.literal(mask)), self.indented(text))

    def _literal(self, text: str) -> str:
        if "comments" in self.habits and self.language != "go":
            text = re.sub(r"^(#|//) ", r"\1", text)
        if "quotes" in self.habits and self.language in ("python", "script") and text[0] == '"':
            if not text.startswith('"""'):
                return "'" + text[1:-1].replace('\\"', '"').replace("'", "\\'") + "'"
            return "'''" + text[3:-3] + "'''"
        return text

    def _rewrites(self) -> list[tuple[str, str, str]]:
        code = f"[^\n{COMMENT}]"
        flat = f"[^\n{COMMENT}(),]"
        rewrites = [
            ("joined", r"(?<=[(\[])\n\s*|,?(?<!" + END + r")\n\s*(?=[)\]])", ""),
            ("joined", r"(?<=[,&|+=])\n\s*(?=[^\s}" + COMMENT + "])", " "),
            ("joined", f"^({code}*)\n\\s*(?=\\.\\w)", r"\1"),
            ("no-parentheses", rf"(?<=[=(,&|+?:] )\(((?:{flat}|\({flat}*\))+)\)(?! =>)", r"\1"),
            ("parentheses", r"\breturn ([^\n;{}" + COMMENT + r"]*[\w)\]])(;?)$", r"return (\1)\2"),
            ("split", r"^([ \t]*)([^\n(]*\w\([^\n()]*,) (?=[^\n()]*\))", r"\1\2\n\1        "),
            ("no-blanks", r"(?<=\n)\n+", ""),
        ]
        if self.language != "go":
            rewrites += [("commas", r",(?=\n\s*[)\]}])", "")]
        if self.language != "c":
            rewrites += [("commas", r"(, \w+)(?=[)\]];?$)", r"\1,")]
        if self.language == "python":
            rewrites += [
                ("parentheses", rf"^( *(?:if|elif|while)) ({code}*):$", r"\1 (\2):"),
                ("one-liners", r"^( *if [^\n]*:)\n *((?:return|raise|continue)\b)", r"\1 \2"),
                ("semicolons", r"^( *\w+ = [\w.]+)$", r"\1;"),
            ]
        else:
            rewrites += [("one-liners", rf"\{{\n\s*({code}*)\n\s*\}}", r"{ \1 }")]
        if self.language in ("script", "c", "rust"):
            rewrites += [("braces", r"^([ \t]*)(\S.*\)) \{$", r"\1\2\n\1{")]
        if self.language == "script":
            rewrites += [
                ("semicolons", rf";$(?!\s*[(\[{COMMENT}])", ""),
                ("no-parentheses", r"\((\w+)\) =>", r"\1 =>"),
            ]
        if self.language == "go":
            rewrites += [
                ("semicolons", r"^(\t+\w+ :?= .*[\w)])$", r"\1;"),
                ("parentheses", r"^(\t+if) ([^\n;{]*) \{", r"\1 (\2) {"),
            ]
        if self.language == "rust":
            rewrites += [("one-liners", r"=> \{ ([^\n;]*) \}$", r"=> \1,")]
        return rewrites + [
            ("tight", rf"(?<=[\w)\]{END}]) +({OPERATOR}) (?=[\w({STRING}])", r"\1"),
            ("tight", r"(?<=,) (?=\S)|(?<=\bif) (?=\()|(?<=\)) (?=\{)|(?<=\{) |(?<=\S) (?=\})", ""),
            ("padded", rf"\(({flat}+)\)", r"( \1 )"),
        ]
