#include "hashline/render/json.hpp"

#include <array>

#include "hashline/render/review.hpp"
#include "json_rows.hpp"
#include "json_values.hpp"

namespace hashline {
namespace {

JsonValue without_rows(const Excerpt& excerpt) {
  const Version& version = *excerpt.version;
  const Tag tag(version.id());
  return {{"path", excerpt.file.shown},
          {"header", header_line(excerpt.file.shown, tag)},
          {"tag", tag.shown()},
          {"blob", version.id().hex()},
          {"line_count", version.lines().size()}};
}

JsonValue span_value(LineSpan span) {
  return {{"start", span.begin + 1}, {"count", span.size()}};
}

JsonValue problem_value(const Problem& problem) {
  JsonValue value = error_value(problem.error);
  if (problem.excerpt) value.update(excerpt_value(*problem.excerpt));
  if (!problem.path.empty()) value["path"] = problem.path;
  if (problem.edit) value["edit"] = *problem.edit + 1;
  return value;
}

/// The first problem's keys stand at the top, for callers that look no further.
JsonValue problems_value(const std::vector<Problem>& problems) {
  if (problems.empty()) return {{"ok", true}};
  JsonValue value = problem_value(problems.front());
  for (const Problem& problem : std::span(problems).subspan(1)) {
    value["also"].push_back(problem_value(problem));
  }
  return value;
}

/// All but `lines`.
JsonValue view_value(const FileView& view) {
  static constexpr std::array kStatusNames{"clean", "modified", "untracked"};
  JsonValue value = without_rows(view.excerpt);
  if (view.status) {
    value["index_blob"] = view.index_id ? JsonValue(view.index_id->hex()) : JsonValue();
    value["state"] = kStatusNames.at(static_cast<std::size_t>(*view.status));
  }
  if (!view.outline) return value;
  value["outline"] = JsonValue::array();
  for (const Definition& definition : *view.outline) {
    value["outline"].push_back(
        {{"name", definition.name},
         {"line", definition.lines.begin + 1},
         {"anchor", view.excerpt.version->anchors()[definition.lines.begin].shown()},
         {"length", definition.is_measured ? JsonValue(definition.lines.size()) : JsonValue()},
         {"depth", definition.depth}});
  }
  return value;
}

JsonValue answer_value(const FileAnswer& answer, bool only_checked) {
  static constexpr std::array kKindNames{"edited", "created", "moved", "deleted", "unchanged"};
  const bool has_version = answer.excerpt.version && answer.kind != FileAnswer::Kind::deleted;
  JsonValue value =
      has_version ? excerpt_value(answer.excerpt) : JsonValue{{"path", answer.excerpt.file.shown}};
  value["change"] = kKindNames.at(static_cast<std::size_t>(answer.kind));
  if (answer.kind == FileAnswer::Kind::moved) {
    value[only_checked ? "to" : "from"] = answer.other_path;
  }
  value["carried"] = answer.carried;
  value["edits"] = JsonValue::array();
  for (const Hunk& hunk : answer.hunks) {
    value["edits"].push_back({{"old", span_value(hunk.before)}, {"new", span_value(hunk.after)}});
  }
  value["warnings"] = JsonValue::array();
  for (const Warning& warning : answer.warnings) {
    value["warnings"].push_back({{"code", code_name(warning.code)},
                                 {"line", warning.line + 1},
                                 {"message", warning.message}});
  }
  return value;
}

/// A binary value stands for JSON that is written already.
void append_value(const JsonValue& value, std::string& out) {
  if (value.is_binary()) {
    out.append(value.get_binary().begin(), value.get_binary().end());
  } else if (value.is_structured()) {
    out += value.is_object() ? '{' : '[';
    for (auto item = value.begin(); item != value.end(); ++item) {
      if (item != value.begin()) out += ',';
      if (value.is_object()) out += dumped(item.key()) + ':';
      append_value(*item, out);
    }
    out += value.is_object() ? '}' : ']';
  } else {
    out += dumped(value);
  }
}

}  // namespace

std::string dumped(const JsonValue& value) {
  return value.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
}

std::string document(const JsonValue& value) {
  std::string out;
  append_value(value, out);
  out += '\n';
  return out;
}

std::string opened(const JsonValue& object, std::string_view key) {
  std::string out;
  append_value(object, out);
  out.back() = ',';
  return out + dumped(key) + ':';
}

JsonValue excerpt_value(const Excerpt& excerpt) {
  std::vector<std::uint8_t> rows;
  write_json_rows(excerpt, [&rows](std::string_view piece) {
    rows.insert(rows.end(), piece.begin(), piece.end());
  });
  JsonValue value = without_rows(excerpt);
  value["lines"] = JsonValue::binary(std::move(rows));
  return value;
}

JsonValue error_value(const Error& error) {
  JsonValue value = {{"ok", false}, {"code", code_name(error.code())}, {"message", error.what()}};
  if (!error.hint().empty()) value["hint"] = error.hint();
  return value;
}

void add_commit_result(JsonValue& value, const CommitResult& commit_result) {
  if (commit_result.failure) value.update(error_value(*commit_result.failure));
  value["staged"] = commit_result.staged;
  value["commit"] = commit_result.commits.empty()
                        ? JsonValue()
                        : JsonValue(commit_result.commits.back().id.hex());
  value["commits"] = JsonValue::array();
  for (const CommitMade& commit : commit_result.commits) {
    value["commits"].push_back({{"commit", commit.id.hex()},
                                {"subject", commit.subject},
                                {"paths", commit.paths},
                                {"output", commit.output}});
  }
  value["notes"] = commit_result.notes;
}

std::string to_json(const Error& error) {
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  if (refusal == nullptr) return document(error_value(error));
  JsonValue value = problems_value(refusal->problems);
  if (!refusal->retry.empty()) value["retry"] = JsonValue::parse(encode_requests(refusal->retry));
  return document(value);
}

void write_json(const ReadResult& result, const Sink& sink) {
  sink(opened(problems_value(result.problems), "files") + '[');
  for (const FileView& view : result.files) {
    if (&view != &result.files.front()) sink(",");
    sink(opened(view_value(view), "lines"));
    write_json_rows(view.excerpt, sink);
    sink("}");
  }
  sink("]}\n");
}

std::string to_json(const EditResult& result) {
  JsonValue value = {{"ok", true},
                     {"edit", result.edit ? JsonValue(result.edit->hex()) : JsonValue()},
                     {"recorded", result.edit.has_value()},
                     {"checked", result.only_checked}};
  if (!result.undone.empty()) value["undoes"] = result.undone.front().hex();
  for (const EditId edit : result.undone) value["undoes_all"].push_back(edit.hex());
  for (const Transition& change : result.changes)
    value["diff"] = value.value("diff", "") + unified_diff(change);
  value["files"] = JsonValue::array();
  for (const FileAnswer& answer : result.files) {
    value["files"].push_back(answer_value(answer, result.only_checked));
  }
  add_commit_result(value, result.commit_result);
  if (result.unrecorded) {
    value["notes"].push_back("the edit was not recorded, since the git directory is read-only");
  }
  return document(value);
}

std::string to_json(const CommitResult& commit_result) {
  JsonValue value = {{"ok", true}};
  add_commit_result(value, commit_result);
  return document(value);
}

}  // namespace hashline
