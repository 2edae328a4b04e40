#pragma once

#include <string>
#include <vector>

#include "hashline/ci/verify.hpp"
#include "hashline/history/retention.hpp"
#include "hashline/read/read.hpp"
#include "hashline/render/output.hpp"
#include "hashline/review/log.hpp"
#include "hashline/review/status.hpp"

// Each function gives one JSON document, with a final newline. The keys are in docs/json.md.

namespace hashline {

std::string to_json(const Error& error);
/// Piece by piece, since it is twice as large as the files.
void write_json(const ReadResult& result, const Sink& sink);
std::string to_json(const EditResult& result);
std::string to_json(const CommitResult& commit_result);
std::string to_json(const Repository& repository, const Log& log, bool with_diffs);
std::string to_json(const Repository& repository, const LoggedEdit& entry);
std::string to_json(const Repository& repository, const std::vector<Transition>& pending);
std::string to_json(const Repository& repository, const Status& status);
std::string to_json(const Forgotten& forgotten);
std::string to_json(const Verification& verification);
std::string to_json(const RangeReplay& replay);
std::string to_json(const FileReplay& replay);

}  // namespace hashline
