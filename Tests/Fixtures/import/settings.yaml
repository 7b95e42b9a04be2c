# Every scalar is text.
defaults: &defaults
  pin: 007
  debug: no
db:
  <<: *defaults
  ratio: 1.10
  replica:
  key: |
    line 1
    line 2
