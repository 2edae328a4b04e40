#include <algorithm>
#include <map>

#include "hashline/render/report.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

using Level = Report::Level;
using Escapes = std::initializer_list<std::pair<char, std::string_view>>;

std::string escaped(std::string_view text, Escapes escapes) {
  std::string out;
  for (const char c : text) {
    const auto* escape = std::ranges::find(escapes, c, &std::pair<char, std::string_view>::first);
    if (escape == escapes.end()) {
      out += c;
    } else {
      out += escape->second;
    }
  }
  return out;
}

/// XML has no way at all to write most control characters, nor U+FFFE and U+FFFF.
std::string xml(std::string_view text) {
  std::string safe = for_terminal(text);
  for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = safe.find(banned, at)) != safe.npos;) {
      safe.replace(at, banned.size(), "\xEF\xBF\xBD");
    }
  }
  return escaped(safe, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

std::string notes_text(const Report::Case& entry) {
  std::string text;
  for (const Report::Note& note : entry.notes) text += note.headline() + '\n' + note.detail;
  return text;
}

std::string command_data(std::string_view text) {
  return escaped(for_terminal(text), {{'%', "%25"}, {'\n', "%0A"}});
}

std::string command_property(std::string_view text) {
  return escaped(command_data(text), {{':', "%3A"}, {',', "%2C"}});
}

}  // namespace

std::string render_junit(const Report& report) {
  const auto failures = std::ranges::count(report.cases, Level::failure, &Report::Case::level);
  std::string out = formatted(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"{}\" "
      "tests=\"{}\" failures=\"{}\" errors=\"0\">\n",
      xml(report.title), report.cases.size(), failures);
  for (const Report::Case& entry : report.cases) {
    out += formatted(R"(<testcase classname="{}" name="{}">)", xml(report.title),
                     xml(one_line(entry.name)));
    if (entry.level == Level::failure) {
      out += formatted(R"(<failure type="{0}" message="{0}">{1}</failure>)", xml(entry.status),
                       xml(notes_text(entry)));
    } else if (entry.level == Level::warning) {
      out +=
          formatted("<system-out>{}\n{}</system-out>", xml(entry.status), xml(notes_text(entry)));
    }
    out += "</testcase>\n";
  }
  return out + "</testsuite>\n</testsuites>\n";
}

std::string render_github_annotations(const Report& report) {
  constexpr std::size_t kMostOfALevel = 10;
  std::map<Level, std::size_t> counts;
  std::string out;
  for (const Report::Case& entry : report.cases) {
    for (const Report::Note& note : entry.notes) {
      if (++counts[note.level] > kMostOfALevel) continue;
      out +=
          formatted("::{} {}{}title={}::{}\n", note.level == Level::failure ? "error" : "warning",
                    note.path.empty() ? "" : formatted("file={},", command_property(note.path)),
                    note.line ? formatted("line={},", *note.line) : "",
                    command_property(formatted("{}: {}", entry.status, one_line(entry.name))),
                    command_data(trim(note.message + '\n' + note.detail)));
    }
  }
  return out;
}

std::string render_github_summary(const Report& report) {
  // GitHub drops a summary above 1 MiB.
  constexpr std::size_t kLargest = 900'000;
  std::string out =
      formatted("### {}\n\n{}\n\n", report.title, report.summary.empty() ? "ok" : report.summary);
  for (const Level level : {Level::failure, Level::warning}) {
    for (const Report::Case& entry : report.cases) {
      if (entry.level != level) continue;
      // One HTML block, with no blank line to end it, so that nothing in it is read as Markdown.
      const std::string item = formatted(
          "<details{}><summary><b>{}</b> <code>{}</code></summary><pre>{}</pre></details>\n\n",
          level == Level::failure ? " open" : "", xml(entry.status), xml(one_line(entry.name)),
          escaped(xml(notes_text(entry)), {{'\n', "&#10;"}}));
      if (out.size() + item.size() > kLargest) return out + "The rest is in the job's log.\n";
      out += item;
    }
  }
  for (const std::string& hint : report.hints) out += formatted("<p>{}</p>\n", xml(one_line(hint)));
  return out;
}

}  // namespace hashline
