"""Loading models and tokenizers, and feeding them."""

import json
import re
import shutil
from pathlib import Path

import pytest
import sentencepiece
import torch
import transformers

from baselines import workflows
from baselines.engine import feeding
from baselines.engine.models import int8, pretrained
from baselines.engine.tagger import taggers
from baselines.engine.tagger.words import Words
from tests import tiny
from tests.detox import world
from tests.parsing.cases import learning
from tests.pretend_gpu import PretendGpu

pytestmark = pytest.mark.slow

TEXTS = [text for pair in world.pairs() for text in pair] + ["замокзамок  поездной стоитнадоел, Щи"]


@pytest.mark.parametrize("algorithm", ["bpe", "unigram"])
def test_a_sentencepiece_vocabulary_gives_sentencepieces_ids(algorithm, tmp_path):
    folder, saved = world.rut5(tmp_path / "t5", algorithm), tmp_path / "saved"
    theirs = sentencepiece.SentencePieceProcessor(str(folder / "spiece.model")).encode(TEXTS, add_eos=True)
    tokenizer = pretrained.load_tokenizer(folder)
    assert tokenizer(TEXTS).input_ids == theirs

    pretrained.save_pretrained(saved, transformers.AutoConfig.from_pretrained(folder), tokenizer)
    assert transformers.AutoTokenizer.from_pretrained(saved)(TEXTS).input_ids == theirs

    # transformers 4 saved the right rules under the name of T5's own class.
    file = saved / "tokenizer_config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"tokenizer_class": "T5Tokenizer"}))
    assert pretrained.load_tokenizer(saved)(TEXTS).input_ids == theirs


@pytest.mark.parametrize("is_sentence_encoder", [False, True])
def test_a_model_on_a_gpu_asks_the_hub_for_no_kernel(is_sentence_encoder, bert, monkeypatch):
    monkeypatch.delenv("USE_HUB_KERNELS", raising=False)
    if is_sentence_encoder:
        model = pretrained.load_sentence_encoder(bert).transformers_model
    else:
        model = pretrained.load_model(transformers.AutoModel, bert)
    with PretendGpu():
        model.to("cuda").train()  # the Hub is offline, so a request would raise
    assert not model.use_kernels


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
@pytest.mark.parametrize("kind", [*feeding.TAKE_READY_MASKS, "modernbert"])
def test_a_ready_mask_gives_the_plain_masks_states_with_no_wait(kind, attention, bert):
    windowed = {"local_attention": 2, "num_hidden_layers": 2}  # ModernBERT's second layer has a window
    sizes = {"d_ff": 64, "d_kv": 16, "num_decoder_layers": 1} if "t5" in kind else windowed
    config = transformers.AutoConfig.for_model(kind, vocab_size=30, pad_token_id=0, **tiny.SIZES | sizes)
    try:
        model = transformers.AutoModel.from_config(config, attn_implementation=attention).eval()
    except ValueError:
        pytest.skip(f"this transformers has no {attention} attention for {kind}")
    tokenizer, cpu = pretrained.load_tokenizer(bert), torch.device("cpu")

    def states(inputs):
        decoder = (
            {"decoder_input_ids": inputs["input_ids"][:, :2], "use_cache": False} if "t5" in kind else {}
        )
        return model(**inputs, **decoder).last_hidden_state

    batches = [[[5, 6, 7, 8, 9, 10], [9, 8]], [[5, 6, 7], [7, 6, 5]]]
    for batch in batches:
        plain = states(feeding.padded(batch, tokenizer, cpu))
        torch.testing.assert_close(states(feeding.inputs_for(model, batch, tokenizer, cpu)), plain)
    if kind in feeding.TAKE_READY_MASKS and attention == "sdpa":  # the default
        with PretendGpu() as gpu:
            model.to(gpu.device)
            gpu.waits.clear()
            for batch in batches:
                states(feeding.inputs_for(model, batch, tokenizer, gpu.device))
        assert gpu.waits == []


@pytest.mark.parametrize("module", [pretrained, int8])
def test_no_private_name_of_a_library_is_used(module):
    source = Path(module.__file__).read_text(encoding="utf-8")
    assert re.findall(r"(?<!self)\._[a-z]\w*|[ (]_[a-z]\w*=|utils\.(?:weak|hub)\b", source) == []


def test_weights_in_a_bin_file_are_downloaded_once(hub, bert, ner_settings, tmp_path):
    model = transformers.AutoModelForMaskedLM.from_pretrained(bert)
    torch.save(model.state_dict(), weights := tmp_path / "pytorch_model.bin")
    files = [weights, *(file for file in bert.iterdir() if file.suffix != ".safetensors")]
    hub.files |= {file.name: file.read_bytes() for file in files}
    done = hub("train", *ner_settings, "baseline.model=team/tagger", "trainer.max_steps=1")
    assert done.returncode == 0, done.stderr
    assert "pytorch_model.bin" in hub.fetched
    # The search for a converted copy starts among the repository's commits and pull requests.
    assert [path for path in hub.requests if re.search("/commits/|/discussions|/refs/pr/", path)] == []


def without_tokenizer_config(folder, letters, head=transformers.BertForMaskedLM):
    """Lay a model out as ruBert-base is."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    head(transformers.BertConfig(vocab_size=len(pieces), **tiny.SIZES)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    return folder


def spelled(tokenizer, word):
    return "".join(tokenizer.tokenize(word)).replace("##", "")


CASED = tiny.LETTERS + tiny.LETTERS[:33].upper()


@pytest.mark.parametrize(
    ("letters", "wanted"),
    [
        (CASED, "Йошкёe"),
        (CASED.replace("ё", ""), "Йошкеe"),
        (tiny.LETTERS, "йошкёe"),
        (tiny.LETTERS.replace("ё", "").replace("й", ""), "иошкеe"),
    ],
    ids=["cased", "no yo", "uncased", "no marks"],
)
def test_a_new_tagger_keeps_the_letters_that_its_vocabulary_has(letters, wanted, tmp_path):
    tokenizer = pretrained.load_tagger_tokenizer(without_tokenizer_config(tmp_path / "model", letters), None)
    tokenizer.save_pretrained(saved := tmp_path / "saved")
    assert spelled(tokenizer, "Йошкёé") == spelled(pretrained.load_tokenizer(saved), "Йошкёé") == wanted


def test_a_masked_language_model_with_no_tokenizer_config_spells_as_its_vocabulary_does(tmp_path):
    folder = without_tokenizer_config(tmp_path / "model", ["М", "м", "о", "и", "й"])
    assert pretrained.load_tokenizer(folder).tokenize("Мой") == ["М", "##о", "##й"]


def test_a_model_that_tags_already_keeps_its_lower_casing(tmp_path):
    folder = without_tokenizer_config(tmp_path / "model", CASED, transformers.BertForTokenClassification)
    assert spelled(pretrained.load_tagger_tokenizer(folder, None), "Йошка") == "иошка"


def test_a_tagger_reads_case_in_training_once_saved_and_in_onnx(tmp_path):
    pytest.importorskip("onnxscript")
    folder, texts = without_tokenizer_config(tmp_path / "model", CASED), [Words(["Й", "й", "и", "é"], [0])]
    tagger, _ = taggers.open_named(str(folder), None, 32, 0, finished=False)
    tagger.save(saved := tmp_path / "saved")
    taggers.convert_to_onnx(converted := Path(shutil.copytree(saved, tmp_path / "onnx")))
    [item] = tagger.encode(texts)
    assert len(set(item.ids)) == 6
    assert [taggers.open_saved(own, 32, 0).encode(texts) for own in (saved, converted)] == [[item]] * 2


def test_the_parser_reads_case(tmp_path):
    run = workflows.train(
        *learning(without_tokenizer_config(tmp_path / "model", CASED)), "trainer.max_steps=1"
    )
    assert spelled(transformers.AutoTokenizer.from_pretrained(run / "model"), "Йошкё") == "Йошкё"
