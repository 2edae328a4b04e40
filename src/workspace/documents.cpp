#include "hashline/workspace/documents.hpp"

#include <algorithm>

#include "hashline/os/files.hpp"
#include "hashline/text/quote.hpp"

namespace hashline {
namespace {

Error binary_file(std::string_view bytes, std::string_view shown) {
  const std::string_view start = bytes.substr(0, 1024);
  const bool looks_wide =
      static_cast<std::size_t>(std::ranges::count(start, '\0')) > start.size() / 4;
  return {Code::binary,
          formatted("{} is a binary file: it has a NUL byte on line {}", in_quotes(shown),
                    std::ranges::count(bytes.substr(0, bytes.find('\0')), '\n') + 1),
          looks_wide
              ? "if it is UTF-16 without a BOM, give it git's working-tree-encoding attribute"
              : "if it is meant to be text, remove that byte with another tool"};
}

}  // namespace

VersionPtr decode_version(std::string bytes, ObjectFormat format, std::string_view shown,
                          const std::function<std::string()>& attribute) {
  Encoding encoding;
  bool binary = has_nul(bytes);
  if (binary || !is_utf8(bytes)) {
    const std::optional<Encoding> by_bom = Encoding::from_bom(bytes);
    encoding = by_bom ? *by_bom : Encoding::from_attribute(attribute());
  }
  std::optional<std::string> text;
  if (encoding.converts()) {
    text = encoding.decode(bytes);
    if (!text) {
      throw Error(Code::encoding,
                  formatted("{} is not valid {}", in_quotes(shown), one_line(encoding.name)));
    }
    binary = has_nul(*text);
  }
  if (binary) throw binary_file(text ? *text : bytes, shown);
  if (!text) return std::make_shared<const Version>(make_text(std::move(bytes)), format);
  return std::make_shared<const Version>(make_text(*std::move(text)), format, encoding,
                                         std::move(bytes));
}

std::optional<Document> read_document(const Repository& repository, const ConfinedPath& file,
                                      const std::function<std::string()>& attribute,
                                      std::size_t limit) {
  std::optional<DiskFile> disk = read_disk_file(repository, file, limit);
  if (!disk) return std::nullopt;
  return Document{
      decode_version(std::move(disk->bytes), repository.format(), file.shown, attribute),
      disk->executable};
}

std::optional<Document> load_document(LockedWorktree& locked, const ConfinedPath& file) {
  VersionCache& cache = locked.workspace().cache();
  if (const VersionCache::Entry* cached = cache.find(file.path)) {
    const std::string path = absolute_path(locked.repository(), file.path);
    const std::optional<FileInfo> status = stat_if_exists(path);
    const Version& version = *cached->version;
    // Other bytes mean what the attributes say, and those may have changed.
    const bool speaks_for_itself = !version.encoding().converts() && version.is_utf8();
    if (status && status->is_file() && speaks_for_itself &&
        file_holds(path, version.file_bytes())) {
      return Document{cached->version, status->is_executable()};
    }
  }
  std::optional<Document> document = read_document(
      locked.repository(), file, [&] { return locked.attributes().of(file.path).encoding; });
  if (document) cache.put({file.path, document->version});
  return document;
}

DocumentSource worktree_documents(LockedWorktree& locked) {
  return [&locked](const ConfinedPath& file) { return load_document(locked, file); };
}

VersionPtr encode_version(TextPtr text, const Encoding& encoding, ObjectFormat format,
                          std::string_view shown) {
  if (!encoding.converts()) return std::make_shared<const Version>(std::move(text), format);
  std::optional<std::string> bytes = encoding.encode(text->bytes());
  if (!bytes) {
    throw Error(Code::encoding, formatted("{} is in {}, which lacks a character of the new content",
                                          in_quotes(shown), one_line(encoding.name)));
  }
  return std::make_shared<const Version>(std::move(text), format, encoding, *std::move(bytes));
}

FileState state_of(const std::optional<Document>& document) {
  if (!document) return {};
  const Version& version = *document->version;
  return {version.text(), version.id(), version.encoding(), document->executable};
}

FileState opaque_state() {
  return {make_text(std::string(1, '\0'))};
}

Tree worktree_tree(LockedWorktree& locked) {
  return [&locked](const RepoPath& path) {
    try {
      const ConfinedPath file = confine(locked.repository(), path.text, locked.repository().root());
      if (file.path != path) return opaque_state();
      const std::optional<FileInfo> status =
          stat_if_exists(absolute_path(locked.repository(), path));
      return status && status->is_folder() ? FileState{} : state_of(load_document(locked, file));
    } catch (const Error& error) {
      if (!error.is_refusal()) throw;
      return opaque_state();
    }
  };
}

ConfinedPath known_path(const Repository& repository, const RepoPath& path) {
  return {path, shown_path(repository, path)};
}

}  // namespace hashline
