title: spacy-zsboost
description: >-
  The workflow `all` goes from unseen classes to a trained pipeline, on the example in
  examples/loop. No person reviews in it: a model-labelled file stands in for their answers.
  The workflow `heads` builds the shipped heads; docs/heads.md says what data it needs.

vars:
  labels: examples/loop/labels.yml
  corpus: examples/loop/corpus.jsonl
  answers: examples/loop/answers.jsonl # put your Prodigy or Label Studio export here
  queue_size: 40
  test_size: 30
  model: cnn
  max_steps: 400 # 20000 suits a real corpus
  work: work
  data: ../shared/data
  wordnet: /usr/share/wordnet
  cache: cache
  shipped: spacy_zsboost/models/shipped

workflows:
  all: [boost, annotate, select, merge, learn, report, train, evaluate, package]
  heads: [sample, features, mentions, lexicon, spans, export, pairs, documents]

commands:
  - name: boost
    help: Write better labels, and fit them to the corpus
    script:
      - python -m spacy_zsboost boost ${vars.labels} --corpus ${vars.corpus} -o ${vars.work}/boosted.yml --overwrite
    # Two bare variables side by side would be read as one item.
    deps: ["${vars.labels}", "project.yml", "${vars.corpus}"]
    outputs: ["${vars.work}/boosted.yml"]

  - name: annotate
    help: Pre-annotate the corpus
    script:
      - python -m spacy_zsboost annotate ${vars.work}/boosted.yml ${vars.corpus} -o ${vars.work}/annotated.jsonl --overwrite
    deps: ["${vars.work}/boosted.yml", "${vars.corpus}"]
    outputs: ["${vars.work}/annotated.jsonl"]

  - name: select
    help: Choose a review queue and a test set, also as tasks for Label Studio
    script:
      - python -m spacy_zsboost select ${vars.work}/annotated.jsonl -o ${vars.work}/review --size ${vars.queue_size} --test-size ${vars.test_size} --overwrite
      - python -m spacy_zsboost convert ${vars.work}/review/queue.jsonl -o ${vars.work}/review/queue.json --labels ${vars.labels} --overwrite
      - python -m spacy_zsboost convert ${vars.work}/review/test.jsonl -o ${vars.work}/review/test.json --labels ${vars.labels} --overwrite
    deps: ["${vars.work}/annotated.jsonl"]
    outputs: ["${vars.work}/review/pool.jsonl"]

  - name: merge
    help: Combine the answers. The example's are a model-labelled stand-in for people's
    script:
      - python -m spacy_zsboost merge ${vars.answers} -o ${vars.work}/reviewed.jsonl --labels ${vars.labels} --overwrite
    deps: ["${vars.answers}", "project.yml", "${vars.labels}"]
    outputs: ["${vars.work}/reviewed.jsonl"]

  - name: learn
    help: Adapt the zero-shot pipeline to the answers
    script:
      - python -m spacy_zsboost learn ${vars.work}/boosted.yml ${vars.work}/reviewed.jsonl -o ${vars.work}/learnt --overwrite
    deps: ["${vars.work}/boosted.yml", "${vars.work}/reviewed.jsonl"]
    outputs: ["${vars.work}/learnt"]

  - name: report
    help: Write an HTML page about the pre-annotations
    script:
      - python -m spacy_zsboost report ${vars.work}/boosted.yml ${vars.work}/annotated.jsonl --reviewed ${vars.work}/reviewed.jsonl -o ${vars.work}/report.html --overwrite
    deps: ["${vars.work}/annotated.jsonl", "${vars.work}/reviewed.jsonl"]
    outputs: ["${vars.work}/report.html"]

  - name: train
    help: Train a pipeline that needs no zero-shot model
    script:
      - python -m spacy_zsboost train ${vars.work}/learnt ${vars.work}/reviewed.jsonl ${vars.work}/review/pool.jsonl --relabel -o ${vars.work}/trained --model ${vars.model} --max-steps ${vars.max_steps} --overwrite
    deps: ["${vars.work}/learnt", "${vars.work}/reviewed.jsonl", "${vars.work}/review/pool.jsonl"]
    outputs: ["${vars.work}/trained/model-best"]

  - name: evaluate
    help: Score the trained pipeline on the test rows
    script:
      - python -m spacy_zsboost evaluate ${vars.work}/trained/model-best ${vars.work}/reviewed.jsonl
    deps: ["${vars.work}/trained/model-best", "${vars.work}/reviewed.jsonl"]

  - name: package
    help: Make a wheel
    script:
      - python -m spacy_zsboost package ${vars.work}/trained/model-best -o ${vars.work}/packages --overwrite
    deps: ["${vars.work}/trained/model-best"]
    outputs: ["${vars.work}/packages"]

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
