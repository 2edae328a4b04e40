#include "hashline/workspace/git_state.hpp"

#include <algorithm>

#include "hashline/git/past_filter.hpp"
#include "hashline/os/files.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "unconverted_blob.hpp"

namespace hashline {
namespace {

bool has_crlf(const FileState& file) {
  return file.lines().bytes().find("\r\n") != std::string_view::npos;
}

std::optional<Document> document_if_file(GitState& git, const ConfinedPath& file,
                                         const std::optional<Entry>& entry) {
  if (!entry) return std::nullopt;
  if (!entry->is_file()) {
    throw Error(Code::bad_request,
                formatted("{} is a symlink or a submodule in git", in_quotes(file.shown)));
  }
  return git.document(file, *entry);
}

}  // namespace

GitState::GitState(const Repository& repository)
    : repository_(repository),
      index_stamp_(stamp_of(repository.index_file())),
      has_filter_drivers_(repository.config().has_section("filter")),
      attributes_(repository, repository.config().get_bool("core.sparsecheckout").value_or(false)
                                  ? AttributeReader::Index::consulted
                                  : AttributeReader::Index::skipped),
      writer_(repository) {}

ObjectReader& GitState::objects() {
  if (!objects_) objects_ = std::make_unique<ObjectReader>(repository_);
  return *objects_;
}

void GitState::expect_status() {
  status_.emplace(start_status(repository_));
}

void GitState::take_status() {
  if (!status_) return;
  StatusListing status = parse_status(output_of(*std::move(status_)));
  status_.reset();
  uncommitted_ = paths_in(status.paths);
  if (std::ranges::any_of(status.paths, [](const auto& entry) { return entry.second.unmerged; }))
    return;
  for (const auto& [path, change] : status.paths) {
    listed_.insert(path);
    if (change.after) index_[path] = {*change.after};
  }
  std::erase_if(status.paths,
                [](const auto& entry) { return entry.second.before == entry.second.after; });
  head_ = status.head;
  staged_ = std::move(status.paths);
}

const PathSet& GitState::uncommitted() {
  take_status();
  if (!uncommitted_) uncommitted_ = uncommitted_paths(repository_);
  return *uncommitted_;
}

bool GitState::start_listing(const PathSet& paths) {
  take_status();
  PathSet fresh;
  for (const RepoPath& path : paths) {
    if (listed_.insert(path).second) fresh.insert(path);
  }
  if (fresh.empty()) return false;
  take_listing();
  listing_.emplace(list_index(repository_, fresh));
  return true;
}

void GitState::expect(const PathSet& paths) {
  if (!start_listing(paths)) return;
  objects();
  if (has_filter_drivers_) attributes_.warm_up();
}

void GitState::take_listing() {
  if (!listing_) return;
  index_.merge(parse_index_entries(output_of(*std::move(listing_))));
  listing_.reset();
}

const std::optional<ObjectId>& GitState::head() {
  take_status();
  if (!head_) {
    const std::optional<Object> commit = objects().find("HEAD");
    head_.emplace(commit ? std::optional(commit->id) : std::nullopt);
  }
  return *head_;
}

ObjectId GitState::head_or_empty() {
  return head().value_or(empty_tree(repository_.format()));
}

void GitState::expect_staged() {
  take_status();
  if (!staged_ && !comparing_) {
    comparing_.emplace(diff_index(repository_, head_or_empty().hex(), repository_.index_file()));
  }
}

void GitState::expect_entries(PathSet paths) {
  if (staged_)
    std::erase_if(paths, [this](const RepoPath& path) { return staged_->contains(path); });
  expect(paths);
  expect_staged();
}

void GitState::glance_at_staged() {
  if (staged_ || comparing_) return;
  comparing_.emplace(diff_index(repository_, "HEAD", repository_.index_file()));
}

const EntryChanges& GitState::staged() {
  take_status();
  if (!staged_) {
    expect_staged();
    const Finished finished = comparing_->finish();
    comparing_.reset();
    std::string_view records = finished.output;
    // On an unborn branch a glance finds no HEAD. Any other failure will come again.
    staged_ = finished.status == 0
                  ? parse_raw_diff(records)
                  : compare_index(repository_, head_or_empty(), repository_.index_file());
  }
  return *staged_;
}

const IndexEntry* GitState::listed(const RepoPath& path) {
  start_listing({path});
  take_listing();
  const auto found = index_.find(path);
  return found == index_.end() ? nullptr : &found->second;
}

std::optional<Entry> GitState::index_entry(const RepoPath& path) {
  const IndexEntry* found = listed(path);
  return found != nullptr ? std::optional(found->entry) : std::nullopt;
}

bool GitState::is_unmerged(const RepoPath& path) {
  const IndexEntry* found = listed(path);
  return found != nullptr && found->unmerged;
}

bool GitState::is_left_out(const RepoPath& path) {
  const IndexEntry* found = listed(path);
  return found != nullptr && found->skip_worktree;
}

std::optional<Entry> GitState::head_entry(const RepoPath& path) {
  if (const auto change = staged().find(path); change != staged().end()) {
    return change->second.before;
  }
  return index_entry(path);
}

PathSet GitState::ignored(const PathSet& paths) {
  expect(paths);
  PathSet untracked;
  for (const RepoPath& path : paths) {
    if (index_entry(path)) continue;
    try {
      // git refuses to say for a path behind a symlink or in a submodule.
      if (confine(repository_, path.text, repository_.root()).path == path) untracked.insert(path);
    } catch (const Error& error) {
      if (!error.is_refusal()) throw;
    }
  }
  return matching_ignore_rules(repository_, untracked);
}

const TextPtr& GitState::blob(const ObjectId& id) {
  if (const auto known = blobs_.find(id); known != blobs_.end()) return known->second;
  wait_for_blobs();
  TextPtr text = make_text(objects().blob(id));
  if ((blob_bytes_ += text->bytes().size()) > 64 * kMiB) {
    blobs_.clear();
    blob_bytes_ = 0;
  }
  return blobs_[id] = std::move(text);
}

void GitState::offer_blob(const TextPtr& bytes) {
  if (bytes) blobs_[ObjectId::of_blob(bytes->bytes(), repository_.format())] = bytes;
}

/// Saves most commands the process that looks up attributes: without a driver, only `ident`
/// filters.
bool GitState::may_be_filtered(std::string_view text) const {
  return has_filter_drivers_ || text.find("$Id") != text.npos;
}

std::string GitState::bytes_on_disk(const RepoPath& path) const {
  try {
    std::optional<DiskFile> file =
        read_disk_file(repository_, confine(repository_, path.text, repository_.root()));
    return file ? std::move(file->bytes) : "";
  } catch (const Error& error) {
    if (!error.is_refusal()) throw;
    return "";
  }
}

/// A blob that is older than its filter never went through it, so it is taken as it is.
std::string GitState::unfiltered(const RepoPath& path, const ObjectId& id) {
  std::string smudged = smudge_blob(repository_, path, id);
  const std::string_view stored = blob(id)->bytes();
  const bool is_older = smudged != stored && is_closer(bytes_on_disk(path), stored, smudged) &&
                        clean_blob(repository_, path, stored, Keep::no) != id;
  return is_older ? std::string(stored) : smudged;
}

void GitState::refuse_mixed_encodings(const RepoPath& path, const FileState& file,
                                      const FileState& base) const {
  if (!base.exists()) return;
  const std::string_view before = base.lines().bytes();
  const std::string_view after = file.lines().bytes();
  const bool mixes = mixes_encodings(after) && !mixes_encodings(before);
  if (!mixes && !has_filter_drivers_) return;
  const std::string on_disk = bytes_on_disk(path);
  const bool reencoded = mixes && !mixes_encodings(on_disk) && is_utf8(on_disk) != is_utf8(before);
  const bool lost_filter = has_filter_drivers_ && !file.encoding.converts() &&
                           !share_words(on_disk, before) && share_words(after, before) &&
                           was_committed_with_filter(repository_, path);
  if (!reencoded && !lost_filter) return;
  throw Error(
      Code::conflict,
      formatted(
          "{} was committed with another {} than it has now, and the edit alone would mix the two",
          in_quotes(shown_path(repository_, path)), reencoded ? "encoding" : "filter"),
      "run 'git add --renormalize' on it and commit that first");
}

Document GitState::document(const ConfinedPath& file, const Entry& entry) {
  const bool filtered = (has_filter_drivers_ || may_be_filtered(blob(entry.id)->bytes())) &&
                        attributes_.of(file.path).filtered;
  // A blob that is not UTF-8 in spite of a `working-tree-encoding` is older than that attribute.
  const VersionPtr decoded = decode_version(
      filtered ? unfiltered(file.path, entry.id) : std::string(blob(entry.id)->bytes()),
      repository_.format(), file.shown, [&] { return attributes_.of(file.path).encoding; });
  return {std::make_shared<const Version>(decoded->text(), entry.id, decoded->encoding()),
          entry.mode == kExecutableMode};
}

FileState GitState::state(const RepoPath& path, const std::optional<Entry>& entry) {
  try {
    return state_of(document_if_file(*this, {path, path.text}, entry));
  } catch (const Error& error) {
    if (error.code() == Code::too_large || !error.is_refusal()) throw;
    return opaque_state();
  }
}

Tree GitState::index_tree() {
  return [this](const RepoPath& path) {
    if (staged_ && staged_->contains(path)) {
      return staged_->at(path).unmerged ? opaque_state() : state(path, staged_->at(path).after);
    }
    return is_unmerged(path) ? opaque_state() : state(path, index_entry(path));
  };
}

Tree GitState::head_tree() {
  return [this](const RepoPath& path) { return state(path, head_entry(path)); };
}

DocumentSource GitState::index_documents() {
  return [this](const ConfinedPath& file) {
    if (is_unmerged(file.path)) {
      throw Error(Code::conflict, formatted("{} has unresolved conflicts", in_quotes(file.shown)),
                  "resolve them and run 'git add' first");
    }
    return document_if_file(*this, file, index_entry(file.path));
  };
}

DocumentSource GitState::head_documents() {
  return [this](const ConfinedPath& file) {
    return document_if_file(*this, file, head_entry(file.path));
  };
}

VersionPtr GitState::checked_out(const RepoPath& path, const Entry& entry) {
  if (!entry.is_file()) return nullptr;
  try {
    return decode_version(smudge_blob(repository_, path, entry.id), repository_.format(), path.text,
                          [&] { return attributes_.of(path).encoding; });
  } catch (const Error& error) {
    if (!error.is_refusal()) throw;
    return nullptr;
  }
}

std::string GitState::worktree_bytes(const RepoPath& path, const FileState& file) {
  const std::string& attribute = attributes_.of(path).encoding;
  std::string text(file.lines().bytes());
  if (attribute_demands_bom(attribute) && !text.empty() && !text.starts_with(kUtf8Bom)) {
    text.insert(0, kUtf8Bom);
  }
  const Encoding encoding =
      file.encoding.converts() ? file.encoding : Encoding::from_attribute(attribute);
  return std::string(
      encode_version(make_text(std::move(text)), encoding, repository_.format(), path.text)
          ->file_bytes());
}

FileState GitState::committed_form(const RepoPath& path, FileState file, const FileState& base,
                                   Keep keep) {
  const bool may_be_encoded = file.encoding.converts() || file.lines().offset(0) > 0;
  if ((may_be_filtered(file.lines().bytes()) || may_be_filtered(base.lines().bytes())) &&
      attributes_.of(path).filtered) {
    file.id = clean_blob(repository_, path, worktree_bytes(path, file), keep);
    return file;
  }
  refuse_mixed_encodings(path, file, base);
  const FileState as_given = file;
  if (may_be_encoded && Encoding::from_attribute(attributes_.of(path).encoding).converts()) {
    file.encoding = {};
    if (file.lines().offset(0) > 0) {
      file.text = make_text(std::string(file.lines().raw(file.lines().all())));
    }
  }
  if (!file.encoding.converts() && has_crlf(file) && !has_crlf(base)) {
    // Whether git drops them depends on attributes, config and content, so ask it, once a path.
    const auto [drops, is_new] = drops_crlf_.try_emplace(path);
    if (is_new) {
      drops->second = clean_blob(repository_, path, worktree_bytes(path, as_given), Keep::no) !=
                      ObjectId::of_blob(file.lines().bytes(), repository_.format());
    }
    if (drops->second) file.text = make_text(without_crlf(file.lines().bytes()));
  }
  const VersionPtr stored =
      encode_version(file.text, file.encoding, repository_.format(), path.text);
  if (keep == Keep::yes) writer_.start(stored);
  file.id = stored->id();
  if (keep == Keep::yes && !file.encoding.converts()) blobs_[*file.id] = file.text;
  return file;
}

bool GitState::commits_as(const RepoPath& path, const Version& version, const ObjectId& id) {
  if (version.id() == id) return true;

  return committed_form(path, {version.text(), std::nullopt, version.encoding()}, {}, Keep::no)
             .id == id;
}

}  // namespace hashline
