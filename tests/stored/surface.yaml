# The public surface of the first release, commit 70c301a. Nothing may be taken out of this list.
commands: [train, predict, evaluate, validate, pack, compare, report, reproduce, bundle, export, senses, trim]
make: [install, demo, submission, scorers, results, test, test-install, test-gpu, lint, bench]
keys:
  train: [device, precision, encoding, kb, trust_run, run_dir, train_file, dev_file, init_from, resume, seed, tracker,
    metrics, trainer.epochs, trainer.max_steps, trainer.batch_size, trainer.micro_batch_size, trainer.learning_rate,
    trainer.schedule, trainer.warmup_fraction, trainer.weight_decay, trainer.max_grad_norm, trainer.compile, trainer.quick_dropout,
    trainer.dev_fraction, trainer.eval_every_steps, trainer.patience, trainer.checkpoint_every_steps]
  predict: [device, precision, encoding, kb, trust_run, run, input, split, output, format, piece_size]
  evaluate: [device, precision, encoding, kb, trust_run, run, predictions, gold, split, metrics, output]
  validate: [device, precision, encoding, kb, trust_run, predictions, input, split]
  pack: [device, precision, encoding, kb, trust_run, predictions, run, input, split, format, output]
  compare: [output]
  report: [output, title, score, cost, errors, recorded, results]
  reproduce: [experiment, seeds, run_dir, results, record, cost, device, precision, tracker]
  bundle: [device, precision, encoding, kb, trust_run, output, title, gold, split, private_gold, private_split,
    private_fraction, run, start, private_start, end, submissions_per_day, terms, metrics, docker_image]
  export: [run, output, license, upload, private]
  senses: [run, word, neighbours]
  trim: [model, revision, scripts, languages, words, corpus, encoding, output]
tasks:
  detox:
    baseline=copy: [baselines.detox.models.simple.Copy]
    baseline=delete: [baselines.detox.models.simple.Delete, lexicon]
    baseline=edit_tagger: [baselines.detox.models.edit_tagger.EditTagger, model, revision, min_replacements, edit_above,
      replace_above, freeze_embeddings, predict_batch_size]
    baseline=prompted_lm: [baselines.detox.models.prompted_lm.PromptedLm, model, revision, prompt, predict_batch_size]
    baseline=t5: [baselines.detox.models.t5.T5, model, revision, beams, repetition_penalty, max_tokens, predict_batch_size]
    dataset=paradetox: [baselines.detox.datasets.ParaDetox, name, path]
    dataset=rudetox: [baselines.detox.datasets.RuDetox, name, path]
    dataset=russe_detox: [baselines.detox.datasets.RusseDetox, name, path]
    dataset=sample: [baselines.detox.datasets.Sample, name, path]
    protocol=local: [baselines.detox.protocol.Russe2022, name, sta.model, sta.revision, sim.model, sim.revision,
      fl.model, fl.revision]
    protocol=mera: [baselines.detox.protocol.Mera, name, calibration, curves, sta.model, sta.revision, sim.model,
      sim.revision, fl.model, fl.revision]
    protocol=russe2022: [baselines.detox.protocol.Russe2022, name, sta.model, sta.revision, sim.model, sim.revision,
      fl.model, fl.revision]
    task=detox: [baselines.detox.task.DetoxTask, name]
  detox_fl:
    baseline=classifier: [baselines.detox.scorers.classifier.Classifier, model, revision, layers, plain_share, freeze_embeddings,
      predict_batch_size]
    dataset=paradetox: [baselines.detox.datasets.ParaDetox, name, path]
    dataset=rudetox: [baselines.detox.datasets.RuDetox, name, path]
    dataset=russe_detox: [baselines.detox.datasets.RusseDetox, name, path]
    dataset=sample: [baselines.detox.datasets.Sample, name, path]
    task=detox_fl: [baselines.detox.scorers.task.Fluency, name]
  detox_sta:
    baseline=classifier: [baselines.detox.scorers.classifier.Classifier, model, revision, layers, plain_share, freeze_embeddings,
      predict_batch_size]
    dataset=paradetox: [baselines.detox.datasets.ParaDetox, name, path]
    dataset=rudetox: [baselines.detox.datasets.RuDetox, name, path]
    dataset=russe_detox: [baselines.detox.datasets.RusseDetox, name, path]
    dataset=sample: [baselines.detox.datasets.Sample, name, path]
    task=detox_sta: [baselines.detox.scorers.task.Style, name]
  linking:
    baseline=always_nil: [baselines.linking.models.simple.AlwaysNil]
    baseline=candidate_ranker: [baselines.linking.models.ranker.baseline.CandidateRanker, model, revision, layers,
      context, candidates, shortlist, confidence, nil_threshold, prior_weight, encoder, encoder_revision, predict_batch_size,
      seed]
    baseline=exact_match: [baselines.linking.models.simple.ExactMatch]
    baseline=most_frequent: [baselines.linking.models.simple.MostFrequent]
    dataset=ccks2019: [baselines.linking.datasets.Ccks2019, name, path]
    dataset=chip2019: [baselines.linking.datasets.Chip2019, name, path]
    dataset=nerel: [baselines.linking.datasets.Nerel, name, path]
    dataset=nlpcc2014: [baselines.linking.datasets.Nlpcc2014, name, path]
    dataset=sample: [baselines.linking.datasets.Sample, name, path]
    task=linking: [baselines.linking.task.LinkingTask, name, system_id]
  ner:
    baseline=bert_tagger: [baselines.ner.models.bert_tagger.BertTagger, model, revision, window, context, freeze_embeddings,
      freeze_layers, pooling, predict_batch_size]
    baseline=http: [baselines.ner.models.http.Http, url, timeout_seconds, retries]
    baseline=no_entities: [baselines.ner.models.no_entities.NoEntities]
    baseline=rubert_tagger: [baselines.ner.models.bert_tagger.BertTagger, model, revision, window, context, freeze_embeddings,
      freeze_layers, pooling, predict_batch_size]
    baseline=slovnet: [baselines.ner.models.slovnet.Slovnet]
    dataset=bsnlp: [baselines.ner.datasets.Bsnlp, name, path, strip_mentions]
    dataset=collection5: [baselines.ner.datasets.Collection5, name, path]
    dataset=factru: [baselines.ner.datasets.FactRu, name, path]
    dataset=gareev: [baselines.ner.datasets.Gareev, name, path]
    dataset=sample: [baselines.ner.datasets.Sample, name, path]
    dataset=wikiner: [baselines.ner.datasets.WikiNer, name, path]
    task=ner: [baselines.ner.task.NerTask, name]
  wsi:
    baseline=adagram: [baselines.wsi.models.adagram.baseline.AdaGram, corpus, lemmas, min_count, max_corpus_words,
      size, senses, start_senses, alpha, window, subsample, word2vec_epochs, context_words, kernel, tokens_at_once]
    baseline=bert_clustering: [baselines.wsi.models.bert_clustering.BertClustering, model, revision, context, centred,
      predict_batch_size, tune, view, linkage, max_senses]
    baseline=one_cluster: [baselines.wsi.models.trivial.OneCluster]
    baseline=random: [baselines.wsi.models.trivial.Random, senses, seed]
    baseline=sense_inventory: [baselines.wsi.models.sense_inventory.SenseInventory, dictionary, model, revision,
      context_words, predict_batch_size, tune, view, linkage, max_senses]
    baseline=singletons: [baselines.wsi.models.trivial.Singletons]
    baseline=substitutes: [baselines.wsi.models.substitutes.Substitutes, model, revision, context, conjunction,
      vocabulary, top, encoder, encoder_revision, encoder_context, predict_batch_size, tune, view, linkage, max_senses]
    baseline=word2vec_clustering: [baselines.wsi.models.word2vec_clustering.Word2VecClustering, vectors, corpus,
      lemmas, min_count, max_corpus_words, size, window, word2vec_epochs, tune, view, linkage, max_senses]
    dataset=active-dict: [baselines.wsi.datasets.Russe, name, path]
    dataset=active-rnc: [baselines.wsi.datasets.Russe, name, path]
    dataset=active-rutenten: [baselines.wsi.datasets.Russe, name, path]
    dataset=bts-rnc: [baselines.wsi.datasets.Russe, name, path]
    dataset=bts-rutenten: [baselines.wsi.datasets.Russe, name, path]
    dataset=sample: [baselines.wsi.datasets.Sample, name, path]
    dataset=wiki-wiki: [baselines.wsi.datasets.Russe, name, path]
    task=wsi: [baselines.wsi.task.WsiTask, name]
experiments: [detox-copy, detox-delete, detox-edit-tagger, detox-fl, detox-prompted-smollm, detox-sample, detox-sim-labse,
  detox-sta, detox-t5, detox-t5-paradetox, linking-always-nil, linking-ccks2019, linking-chip2019, linking-exact-match,
  linking-most-frequent, linking-nerel, linking-sample, ner-collection5, ner-encoder-trial, ner-sample, ner-slovnet,
  wsi-active-dict, wsi-adagram-ruslit, wsi-bert-clustering, wsi-bts-rnc, wsi-one-cluster, wsi-random, wsi-sample,
  wsi-sense-inventory, wsi-singletons, wsi-wiki-wiki, wsi-word2vec-ruslit]
python:
  baselines.workflows: [Interrupted, UserError, bundle, compare, evaluate, export, pack, predict, report, reproduce,
    senses, train, trim, validate]
  baselines.core.interfaces: [Identified, Identified.id, Examples, Examples.select(inputs), Examples.digest(), Examples.unordered_digest(),
    'Examples(inputs,gold,variant)', Metric, Metric.needs_gold, Metric.load(), Metric.carry(folder), 'Metric.statistics(examples,predictions)',
    Metric.summarize(rows), Metric.headline(names), SummedMetric, SummedMetric.terms(row), SummedMetric.from_totals(totals),
    SummedMetric.summarize(rows), Task, Task.folder_formats, Task.examples_suffix, Task.needs_base, Task.takes_zip,
    Task.submission_help, Task.unit(record), Task.read_inputs(path), Task.read_examples(path), 'Task.write_examples(path,examples)',
    Task.disguise(examples), Task.from_dataset(examples), Task.read_base(path), 'Task.gold_outside(base,examples)',
    Task.format_for(output), Task.carries_gold(predictions), 'Task.read_predictions(path,inputs)', 'Task.write_predictions(path,examples,predictions,format)',
    'Task.show(record,prediction)', 'Task.review(examples,predictions,rows)', StreamedTask, StreamedTask.stream_inputs(path),
    'StreamedTask.write_stream(path,answers,format)', StreamedTask.read_inputs(path), 'StreamedTask.write_predictions(path,examples,predictions,format)',
    Dataset, Dataset.train_split, Dataset.dev_split, Dataset.licence, Dataset.submission_format, Dataset.read(split),
    Dataset.base(), Learner, 'Learner.step(batch,learning_rate)', Learner.state_dict(), Learner.load_state_dict(state),
    Baseline, Baseline.needs_training, Baseline.learns_from_gold, Baseline.uses_runtime, Baseline.trains_alone,
    Baseline.track, Baseline.base, Baseline.use_base(base), Baseline.forget(dev), Baseline.prepare(train), 'Baseline.learner(train,runtime,settings)',
    'Baseline.tune(train,runtime)', 'Baseline.predict(inputs,runtime)', Baseline.save(folder), Baseline.load(folder),
    Stateless, Stateless.needs_training, Stateless.learns_from_gold, Stateless.uses_runtime, Stateless.prepare(train),
    Stateless.save(folder), Stateless.load(folder)]
  baselines.ner.spans: [Document, 'Document(id,text)', Span, Span.start, Span.stop, Span.type, 'Span(start,stop,type)']
  baselines.wsi.contexts: [Context, 'Context(id,word,text,positions)', Passage, Passage.left, Passage.target, Passage.right,
    Passage.around(words), 'Passage(left,target,right)']
  baselines.linking.records: [Mention, Mention.id, Mention.start, Mention.stop, 'Mention(id,start,stop)', Document,
    Document.name(mention), 'Document.around(mention,characters)', 'Document(id,text,mentions,id_prefix)', Candidate,
    Candidate.entity, Candidate.name, Candidate.score, Candidate.match, 'Candidate(entity,name,score,match)', Link,
    'Link(entity,candidates,place)', Assertion, Assertion.predicate, Assertion.object, Assertion.source, 'Assertion(predicate,object,source)',
    Entry, Entry.id, Entry.name, Entry.aliases, Entry.assertions, 'Entry(id,name,aliases,assertions)']
  baselines.detox.comments: [Comment, 'Comment(id,text,instruction,repeats)']
