title: spacy-zsboost
description: >-
  Builds the shipped heads from the training sets, and runs the benchmarks.
  docs/heads.md says what the data folder must hold.

vars:
  data: ../shared/data
  wordnet: /usr/share/wordnet
  cache: cache
  shipped: spacy_zsboost/models/shipped

workflows:
  heads: [sample, features, mentions, lexicon, spans, export, pairs, documents]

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
    script: ["python -m training.spans ${vars.cache} ${vars.wordnet}"]

  - name: export
    help: Write the entity heads into the package
    script: ["python -m training.export ${vars.cache} ${vars.shipped}/entity_heads.safetensors"]

  - name: pairs
    help: Train the pair head
    script:
      - python -m training.pairs ${vars.data}/train ${vars.cache} ${vars.shipped}/pair_head.safetensors

  - name: documents
    help: Ask the teacher about whole texts, and train the document head
    script:
      - python -m training.sample_documents ${vars.data}/train ${vars.cache}/documents/sample.jsonl
      - python -m training.features ${vars.cache}/documents
      - python -m training.documents ${vars.cache} ${vars.shipped}/document_head.safetensors

  - name: definitions
    help: Train a small T5 to complete definitions, for `zsboost boost --completer`
    script: ["python -m training.definitions ${vars.wordnet} ${vars.cache}/definitions"]

  - name: accuracy
    help: Measure accuracy on the test splits
    script: ["python -m benchmarks.accuracy ${vars.data}/eval"]
