"""`transformers.Trainer` on our examples, set up as its guides to token classification and translation do."""

from typing import Any

import datasets
import transformers

from baselines.detox.comments import pairs
from baselines.engine.neural import IGNORED
from baselines.engine.tagger.tagging import WordTagger
from baselines.ner.bio import spans_to_tags
from baselines.ner.models.token_tagger import read_words
from baselines.ner.splitting import Splitter
from benchmarks.materials import Materials
from benchmarks.timing import start_clock

Features = dict[str, list[int]]


def encode(materials: Materials) -> list[Features]:
    """Give the items that our learner makes of the same examples."""
    if materials.config["task"]["name"] == "ner":
        return _windows(materials)
    tokenizer = transformers.AutoTokenizer.from_pretrained(materials.model)
    return [dict(tokenizer(source, text_target=target)) for source, target in pairs(materials.examples)]


def length(item: Features, materials: Materials) -> int:
    return len(item["input_ids"]) + len(item["labels"]) * bool(materials.config["task"]["name"] != "ner")


def build_trainer(materials: Materials, items: list[Features], **options: Any) -> transformers.Trainer:
    tokenizer = transformers.AutoTokenizer.from_pretrained(materials.model)
    collator: Any
    if materials.config["task"]["name"] == "ner":
        model = transformers.AutoModelForTokenClassification.from_pretrained(materials.model)
        model.get_input_embeddings().requires_grad_(not materials.config["baseline"]["freeze_embeddings"])
        collator = transformers.DataCollatorForTokenClassification(tokenizer)
    else:
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(materials.model)
        collator = transformers.DataCollatorForSeq2Seq(tokenizer, model)
    settings = transformers.TrainingArguments(
        output_dir=str(materials.model.with_name("trainer")),
        per_device_train_batch_size=materials.config["trainer"]["batch_size"],
        learning_rate=materials.config["trainer"]["learning_rate"],
        num_train_epochs=1,
        use_cpu=materials.device == "cpu",
        bf16=materials.precision == "bf16",
        fp16=materials.precision == "fp16",
        save_strategy="no",  # our side saves nothing while it is timed
        disable_tqdm=True,
        **options,
    )
    if settings.n_gpu > 1:
        raise SystemExit("Trainer would use every GPU, and we one. Choose one with CUDA_VISIBLE_DEVICES.")
    trainer = transformers.Trainer(
        model,
        settings,
        collator,
        datasets.Dataset.from_list(items),
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.add_callback(_TimingFromFirstStep)
    return trainer


class _TimingFromFirstStep(transformers.TrainerCallback):
    def on_epoch_begin(self, *_: Any, **__: Any) -> None:
        start_clock()


def _windows(materials: Materials) -> list[Features]:
    settings, examples = materials.config["baseline"], materials.examples
    tagger = WordTagger(materials.model, None, settings["window"], settings["context"])
    tokens, texts = zip(*(read_words(document.text, Splitter()) for document in examples.inputs), strict=True)
    tags = [spans_to_tags(examples.gold[d.id], own) for d, own in zip(examples.inputs, tokens, strict=True)]
    windows = []
    for item in tagger.encode(texts):
        labels = [IGNORED] * len(item.ids)
        for word, position in zip(item.words, item.positions, strict=True):
            labels[position] = tagger.labels.index(tags[item.text][word])
        windows.append({"input_ids": item.ids, "attention_mask": [1] * len(item.ids), "labels": labels})
    return windows
