#include "hashline/store/chain_files.hpp"

#include <algorithm>

#include "hashline/os/files.hpp"
#include "hashline/record/weave_packing.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// The first byte of a frame.
enum Kind : char { kBase = 'b', kWeave = 'w', kStep = 's', kTip = 't', kEnd = 'x', kStashed = 'h' };

constexpr std::array<std::string_view, 3> kFolders{"open/files/", "open/moved/", "open/stashed/"};
constexpr std::string_view kMarkName = "open/head";

std::string frame_of(Kind kind, std::string body) {
  body.insert(body.begin(), kind);
  return body.insert(0, frame_header(body));
}

/// Of one size, so that it can be read from the end.
std::string tip_frame(std::uint64_t key) {
  return frame_of(kTip, formatted("{:016x}", key));
}

Weave unpack_base(std::string_view bytes) {
  Unpacker in(bytes);
  const RepoPath path{std::string(in.string())};
  FileState base;
  base.id = ObjectId::parse(in.string());
  base.encoding.name = in.string();
  base.executable = in.flag();
  if (!in.done()) base.text = make_text(std::string(in.string()));
  return start_weave(path, base);
}

}  // namespace

std::string ChainFiles::file_for(const RepoPath& path) const {
  return state_.path(formatted("{}{:016x}", kFolders[0], hash_bytes(path.text)));
}

std::string ChainFiles::moved_file_for(const Weave& weave) const {
  const std::uint64_t name =
      hash_bytes(paths_of(weave).back().text, weave.parts.front().edit.id.value);
  return state_.path(formatted("{}{:016x}", kFolders[1], name));
}

std::string ChainFiles::stashed_file_for(const StashedEdits& edits) const {
  return state_.path(kFolders[2]) + edits.weaves.front().parts.front().edit.id.hex();
}

std::vector<std::string> ChainFiles::files_in(Folder folder) const {
  const std::string place = state_.path(kFolders.at(static_cast<std::size_t>(folder)));
  std::vector<std::string> files = names_in(place);
  std::ranges::sort(files);
  for (std::string& file : files) file.insert(0, place);
  return files;
}

ChainFiles::Loaded ChainFiles::load(const std::string& file) {
  const std::string bytes = StateDir::read(file);
  const std::vector<std::string_view> payloads = frames_in(bytes).payloads;
  const auto start = std::find_if(payloads.rbegin(), payloads.rend(), [](std::string_view payload) {
    return payload.starts_with(kBase) || payload.starts_with(kWeave) || payload.starts_with(kEnd);
  });
  if (start == payloads.rend() || start->starts_with(kEnd)) return {};
  Loaded loaded{start->starts_with(kBase) ? unpack_base(start->substr(1))
                                          : unpack_weave(std::string(start->substr(1)))};
  // Steps after a damaged frame would not fit. Their lines count as the user's.
  for (auto next = start.base();
       next != payloads.end() &&
       next->data() == (next - 1)->data() + (next - 1)->size() + kFrameHeaderSize;
       ++next) {
    if (!next->starts_with(kStep)) continue;
    add_step(*loaded.weave, unpack_step(next->substr(1)));
    loaded.had_steps = true;
  }
  return loaded;
}

std::optional<StashedEdits> ChainFiles::load_stashed(const std::string& file) {
  const std::string bytes = StateDir::read(file);
  const std::vector<std::string_view> payloads = frames_in(bytes).payloads;
  if (payloads.empty() || !payloads.back().starts_with(kStashed)) return std::nullopt;
  Unpacker in(payloads.back().substr(1));
  StashedEdits edits{.stash = ObjectId::parse(in.string())};
  while (!in.done()) edits.weaves.push_back(unpack_weave(std::string(in.string())));
  return edits;
}

std::optional<std::uint64_t> ChainFiles::tip_of(const std::string& file) {
  const Fd chain = Fd::open(file, Opening::read);
  if (!chain) return errno == ENOENT ? std::nullopt : std::optional<std::uint64_t>(0);
  const std::size_t size = chain.size();
  if (!chain.seek(size - std::min(size, tip_frame(0).size()))) return 0;
  const std::string bytes = read_all(chain.get(), file);
  const std::string_view payload = frame_payload(bytes).value_or("");
  return payload.starts_with(kTip) ? parse_number(payload.substr(1), 16).value_or(0) : 0;
}

std::string ChainFiles::frames_for(const Weave& weave) {
  return frame_of(kWeave, pack_weave(weave, OwnText::stored)) +
         tip_frame(weave.key(View::worktree));
}

std::string ChainFiles::frames_for(const RepoPath& path, const FileState& base) {
  Packer out;
  out.reserve(base.lines().bytes().size() + 1024);
  out.string(path.text).id(base.id.value_or(ObjectId{})).string(base.encoding.name);
  out.number(base.executable);
  if (base.exists()) out.string(base.text->bytes());
  return frame_of(kBase, out.take());
}

std::string ChainFiles::frames_for(const Step& step) {
  return frame_of(kStep, pack_step(step)) + tip_frame(step.key);
}

std::string ChainFiles::frames_for(const StashedEdits& edits) {
  Packer out;
  out.id(edits.stash.value_or(ObjectId{}));
  for (const Weave& weave : edits.weaves) out.string(pack_weave(weave, OwnText::stored));
  return frame_of(kStashed, out.take());
}

std::string ChainFiles::frames_for_end() {
  return frame_of(kEnd, "");
}

std::optional<HeadMark> ChainFiles::mark() const {
  const std::string bytes = StateDir::read(state_.path(kMarkName));
  const std::vector<std::string_view> payloads = frames_in(bytes).payloads;
  if (payloads.empty()) return std::nullopt;
  Unpacker in(payloads.back());
  unpack_format(in);
  return HeadMark{ObjectId::parse(in.string()), in.number(), in.number()};
}

Append ChainFiles::append_for(const HeadMark& mark) const {
  Packer out;
  out.number(kJournalFormat).id(mark.commit.value_or(ObjectId{}));
  return {state_.path(kMarkName), framed(out.number(mark.log_size).number(mark.log_hash).bytes())};
}

void ChainFiles::compact(const std::string& file, std::size_t size) const {
  constexpr std::size_t kSpare = 8192;
  const std::string end = frames_for_end();
  if (size != end.size() && stat_if_exists(file).value_or(FileInfo{}).size <= 3 * size + kSpare)
    return;
  try {
    const std::string bytes = StateDir::read(file);
    const std::vector<std::string_view> payloads = frames_in(bytes).payloads;
    const auto start =
        std::find_if(payloads.rbegin(), payloads.rend(), [](std::string_view payload) {
          return !payload.starts_with(kStep) && !payload.starts_with(kTip);
        });
    if (start == payloads.rend() || bytes.ends_with(end)) {
      remove_file(file);
    } else {
      state_.replace(
          file, std::string_view(bytes).substr(start->data() - bytes.data() - kFrameHeaderSize));
    }
  } catch (const Error&) {
    // On a full disk the file stays longer than it need be.
  }
}

}  // namespace hashline
