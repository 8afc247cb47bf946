title: spacy-zsboost
description: >-
  Builds the shipped entity heads from the training sets, and runs the benchmarks.
  docs/heads.md says what the data folder must hold.

vars:
  data: ../shared/data
  wordnet: /usr/share/wordnet
  cache: cache
  heads: spacy_zsboost/models/shipped/entity_heads.safetensors

workflows:
  heads: [sample, features, mentions, lexicon, spans, export]

commands:
  - name: sample
    help: Choose the training sentences and the mentions to ask the teacher about
    script: ["python -m training.sample ${vars.data}/train ${vars.cache}/sample.jsonl"]

  - name: features
    help: Cache the encoder's vectors and the teacher's answers; it resumes where it stopped
    script: ["python -m training.features ${vars.cache}"]

  - name: mentions
    help: Train the mention head
    script: ["python -m training.mentions ${vars.cache}"]

  - name: lexicon
    help: Rank the type words and link them through WordNet
    script: ["python -m training.lexicon ${vars.cache} ${vars.wordnet}"]

  - name: spans
    help: Train the span head
    script: ["python -m training.spans ${vars.cache}"]

  - name: export
    help: Write the file that the package ships
    script: ["python -m training.export ${vars.cache} ${vars.heads}"]

  - name: accuracy
    help: Measure accuracy on the test splits
    script: ["python -m benchmarks.accuracy ${vars.data}/eval"]
