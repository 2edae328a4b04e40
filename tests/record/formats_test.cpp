#include "hashline/text/packing.hpp"
#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

// What release 0.1.0 stored for one edit. Every later release has to read it.

namespace hashline::testing {
namespace {

const std::string kBefore =
    "export function greet(name: string) {\n  console.log(\"Hello, \" + name);\n}\n";
const std::string kAfter =
    "export function greet(name: string) {\n  return \"Hello, \" + name;\n}\n";

const std::string kJournal =
    "00484c00fc0000007ac9411c2172cab001010c7372632f67726565742e74730c7372632f67726565742e7473a993"
    "b6d1d3e5dadc930186e6e4d906000000002835613064393465616366663465316231383733613936373733656464"
    "64653663656530386537353128646362376231376662373364353133373935626235643736316431643639383932"
    "38393032333264000000d0eaa8f3aa91aaf939010101010126212020636f6e736f6c652e6c6f67282248656c6c6f"
    "2c2022202b206e616d65293b0a1b202072657475726e202248656c6c6f2c2022202b206e616d653b0a0026657870"
    "6f72742066756e6374696f6e206772656574286e616d653a20737472696e6729207b0a027d0a";

const std::string kMessage =
    "Edit greet\n\nHashline-Edit: v1; path=src/greet.ts; blobs=5a0d94eacff4..dcb7b17fb73d;\n"
    " lines=2+1-1; sum=6bf75690cfc5a475\n";

const std::string kExport =
    R"({"path":"src/greet.ts","tag":"5a0d94eacff4e1b1873a96773eddde6cee08e751","edits":[{"loc":)"
    R"({"range":{"pos":2,"end":2}},"content":["  return \"Hello, \" + name;"]}],"message":)"
    R"("Edit greet in src/greet.ts","result":"dcb7b17fb73d513795bb5d761d1d69892890232d","export":)"
    R"({"format":1,"edit":"cb8d58681058f7c9e4224c98d06d00593cedb3f6","number":1,"count":1,)"
    R"("check":"e8ee9989a6e24018"}})";

class StoredFormats : public ::testing::Test {
 protected:
  void SetUp() override {
    repo.write("src/greet.ts", kBefore);
    repo.commit_all();
  }
  void store_journal(const std::string& payload) const {
    repo.write(".git/hashline/journal", frame_header(payload) + payload);
  }
  static std::string payload() { return from_hex(kJournal)->substr(kFrameHeaderSize); }

  Sandbox repo;
};

TEST_F(StoredFormats, Journal1) {
  repo.write("src/greet.ts", kAfter);
  repo.write(".git/hashline/journal", *from_hex(kJournal));
  EXPECT_THAT(repo.succeed({"show"}),
              ::testing::AllOf(StartsWith("edit 93b96b2d (pending)"), HasSubstr("\n+  return")));
  repo.succeed({"undo"});
  EXPECT_EQ(repo.read("src/greet.ts"), kBefore);
}

TEST_F(StoredFormats, TrailerV1) {
  repo.write("src/greet.ts", kAfter);
  repo.commit_all(kMessage);
  EXPECT_EQ(repo.json({"replay", "HEAD"})["commits"][0]["status"], "replayed");
}

TEST_F(StoredFormats, Export1) {
  repo.succeed({"replay", "--apply", "--file", "-"}, kExport);
  EXPECT_EQ(repo.read("src/greet.ts"), kAfter);
}

TEST_F(StoredFormats, ALaterFormatIsNamedAndNotMisread) {
  store_journal('\3' + payload().substr(1));
  EXPECT_THAT(repo.hashline({"log"}).errors, HasSubstr("format 3"));
  EXPECT_THAT(
      repo.hashline({"replay", "--file", "-"}, replaced(kExport, "\"format\":1", "\"format\":2"))
          .errors,
      HasSubstr("format 2"));
}

TEST_F(StoredFormats, SplicesThatDoNotGiveTheirResultProveNothing) {
  repo.write("src/greet.ts", kAfter);
  repo.git({"add", "."});
  for (const char* word : {"greet.ts", "return", "console"}) {
    const bool is_sound = word[0] == 'g';
    repo.run({"rm", "-rf", ".git/hashline"});
    store_journal(is_sound ? payload() : replaced(payload(), word, to_upper(word)));
    EXPECT_EQ(repo.json({"verify", "--strict"}).value("code", "ok"), is_sound ? "ok" : "unrecorded")
        << word;
  }
}

}  // namespace

}  // namespace hashline::testing
