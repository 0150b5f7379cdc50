- id: permhooks-test
  name: permhooks test
  description: Loads the permhooks rule files strictly, and checks their examples and tests.
  entry: permhooks test
  language: python
  files: ^\.permhooks/.*\.toml$
  pass_filenames: false
