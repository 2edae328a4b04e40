#include <algorithm>

#include "hashline/render/json.hpp"
#include "hashline/render/review.hpp"
#include "json_values.hpp"

namespace hashline {
namespace {

template <typename Value, typename Convert>
JsonValue or_null(const std::optional<Value>& value, Convert convert) {
  return value ? JsonValue(std::invoke(convert, *value)) : JsonValue();
}

JsonValue line_value(std::optional<std::size_t> line) {
  return or_null(line, [](std::size_t from_zero) { return from_zero + 1; });
}

JsonValue paths_value(const Repository& repository, const std::optional<RepoPath>& from,
                      const std::optional<RepoPath>& to) {
  JsonValue value = {{"path", shown_path(repository, to ? *to : *from)},
                     {"change", !from        ? "created"
                                : !to        ? "deleted"
                                : from != to ? "moved"
                                             : "edited"}};
  if (from && to && from != to) value["from"] = shown_path(repository, *from);
  return value;
}

JsonValue origin_value(const Origin& origin) {
  const auto known = [](const std::string& text) {
    return text.empty() ? JsonValue() : JsonValue(text);
  };
  return {{"agent", origin.agent},      {"session", known(origin.session)},
          {"turn", known(origin.turn)}, {"model", known(origin.model)},
          {"via", known(origin.via)},   {"prompt", known(origin.prompt)}};
}

JsonValue logged_value(const Repository& repository, const LoggedEdit& entry, bool with_diffs) {
  const EditRecord& edit = *entry.edit;
  JsonValue value = {{"id", edit.id.hex()}, {"time", format_time(edit.time)}};
  value.update(origin_value(edit.origin));
  value.update(JsonValue{
      {"message", edit.message},
      {"state", state_name(entry.state)},
      {"staged", entry.staged},
      {"commit", or_null(entry.commit, &ObjectId::hex)},
      {"destroyed", entry.destroyed},
      {"undoes", edit.undoes.empty() ? JsonValue() : JsonValue(edit.undoes.front().hex())},
      {"undoes_all", JsonValue::array()},
      {"undone_by", or_null(entry.undone_by, &EditId::hex)}});
  for (const EditId undone : edit.undoes) value["undoes_all"].push_back(undone.hex());
  for (const FileChange& change : edit.files) {
    JsonValue file = paths_value(repository, change.from, change.to);
    file["before"] = change.from ? JsonValue(change.before.hex()) : JsonValue();
    file["after"] = change.to ? JsonValue(change.after.hex()) : JsonValue();
    if (with_diffs) file["diff"] = unified_diff(change);
    value["files"].push_back(std::move(file));
  }
  return value;
}

JsonValue replayed_value(const ReplayedEdit& edit) {
  return {
      {"id", edit.id}, {"line", edit.line}, {"subject", edit.subject}, {"carried", edit.carried}};
}

}  // namespace

std::string to_json(const Repository& repository, const Log& log, bool with_diffs) {
  JsonValue value = {{"ok", true}, {"damaged", log.damaged}, {"edits", JsonValue::array()}};
  for (const LoggedEdit& entry : log.edits) {
    value["edits"].push_back(logged_value(repository, entry, with_diffs));
  }
  return document(value);
}

std::string to_json(const Repository& repository, const LoggedEdit& entry) {
  JsonValue value = {{"ok", true}};
  value.update(logged_value(repository, entry, true));
  return document(value);
}

std::string to_json(const Repository& repository, const std::vector<Transition>& pending) {
  JsonValue value = {{"ok", true}, {"files", JsonValue::array()}};
  for (const Transition& transition : pending) {
    value["files"].emplace_back(paths_value(repository, transition.from, transition.to))["diff"] =
        unified_diff(transition);
  }
  return document(value);
}

std::string to_json(const Repository& repository, const Status& status) {
  JsonValue value = {{"ok", true}, {"files", JsonValue::array()}, {"turns", JsonValue::array()}};
  for (const ChangedFile& file : status.files) {
    JsonValue& entry =
        value["files"].emplace_back(JsonValue{{"path", shown_path(repository, file.path)}});
    for (const char* state : {"pending", "reworked", "unsure"}) entry[state] = JsonValue::array();
    for (const auto& [edit, state] : file.edits)
      entry[std::string(state_name(state))].push_back(edit.hex());
    entry["yours"] = file.yours;
  }
  for (const OpenTurn& turn : status.turns) {
    JsonValue& entry = value["turns"].emplace_back(origin_value(turn.origin()));
    entry.erase("via");
    for (const OpenEdit& open : turn.edits) entry["edits"].push_back(open.edit.id.hex());
  }
  return document(value);
}

std::string to_json(const Forgotten& forgotten) {
  return document({{"ok", true}, {"edits", forgotten.edits}, {"open", forgotten.open}});
}

std::string to_json(const Verification& verification) {
  JsonValue value = {{"ok", verification.ok()}};
  if (!verification.ok()) {
    value["code"] = std::ranges::find_if(verification.complaints, &Complaint::fails)->code;
  }
  value["checked"] = verification.checked;
  value["problems"] = JsonValue::array();
  for (const Complaint& complaint : verification.complaints) {
    value["problems"].push_back({{"level", complaint.fails ? "error" : "warning"},
                                 {"code", complaint.code},
                                 {"path", complaint.path},
                                 {"line", line_value(complaint.line)},
                                 {"message", complaint.problem},
                                 {"diff", complaint.detail}});
  }
  return document(value);
}

std::string to_json(const RangeReplay& replay) {
  JsonValue value = {{"ok", replay.ok()}};
  if (!replay.ok()) {
    value["code"] =
        status_name(std::ranges::max_element(replay.commits, {}, &ReplayedCommit::status)->status);
  }
  value["commits"] = JsonValue::array();
  for (const ReplayedCommit& commit : replay.commits) {
    JsonValue findings = JsonValue::array();
    for (const Finding& finding : commit.findings) {
      findings.push_back({{"status", status_name(finding.status)},
                          {"path", or_null(finding.path, &RepoPath::text)},
                          {"line", line_value(finding.line)},
                          {"message", finding.problem},
                          {"diff", finding.diff}});
    }
    value["commits"].push_back({{"commit", commit.id.hex()},
                                {"status", status_name(commit.status)},
                                {"subject", commit.subject},
                                {"findings", findings}});
  }
  return document(value);
}

std::string to_json(const FileReplay& replay) {
  JsonValue value = replay.failures.empty() ? JsonValue{{"ok", true}}
                                            : error_value(replay.failures.front().error);
  value["written"] = replay.written;
  value["edits"] = value["files"] = value["failures"] = JsonValue::array();
  for (const ReplayedEdit& edit : replay.edits) value["edits"].push_back(replayed_value(edit));
  for (const auto& [path, id] : replay.results) {
    value["files"].push_back({{"path", path.text}, {"blob", or_null(id, &ObjectId::hex)}});
  }
  for (const FileReplay::Failure& failure : replay.failures) {
    value["failures"].push_back({{"code", code_name(failure.error.code())},
                                 {"message", failure.error.what()},
                                 {"edit", or_null(failure.edit, replayed_value)},
                                 {"path", or_null(failure.path, &RepoPath::text)},
                                 {"detail", failure.detail}});
  }
  add_commit_result(value, replay.commit_result);
  return document(value);
}

}  // namespace hashline
