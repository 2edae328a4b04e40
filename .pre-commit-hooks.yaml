# `commit` is the stage name that both pre-commit 3.0 and later versions know.
# Without the program, both do what the scripts in hooks/ do.
- id: hashline-verify
  name: git hashline verify
  description: Check the recorded edits that are about to be committed.
  entry: >-
    sh -c 'if command -v git-hashline >/dev/null; then git hashline hook pre-commit;
    else echo git-hashline is not on PATH >&2;
    test "$(git config --type=bool hashline.strict)" != true; fi' --
  language: system
  stages: [commit]
  pass_filenames: false
  always_run: true

- id: hashline-trailers
  name: git hashline trailers
  description: Add a Hashline-Edit trailer for each file with recorded edits.
  entry: >-
    sh -c 'if command -v git-hashline >/dev/null; then git hashline hook commit-msg "$@";
    else echo git-hashline is not on PATH >&2; fi' --
  language: system
  stages: [commit-msg]
  always_run: true
