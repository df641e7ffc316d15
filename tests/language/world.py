"""A tiny chat model, the same in llama.cpp's format, and a scripted server with OpenAI's chat API."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import requests
import torch
import transformers

from tests.servers import serving

CHAT_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
SIZES = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
CONTEXT = 4096


def chat_model(folder, texts, config=transformers.LlamaConfig, chat_template=CHAT_TEMPLATE, **sizes):
    """It is untrained. Each word of the texts is one token."""
    tokenizer = transformers.GPT2Tokenizer().train_new_from_iterator(
        [[*texts, "user\nassistant\n"]], 2000, new_special_tokens=["<|im_start|>", "<|im_end|>"]
    )
    tokenizer.eos_token, tokenizer.chat_template = "<|im_end|>", chat_template
    sizes = SIZES | {"num_key_value_heads": 2, "max_position_embeddings": CONTEXT} | sizes
    ids = {"eos_token_id": tokenizer.eos_token_id, "bos_token_id": None, "pad_token_id": None}
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config(vocab_size=len(tokenizer), **ids, **sizes))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def write_gguf(folder, path):
    import gguf

    model, tokenizer = (
        kind.from_pretrained(folder)
        for kind in (transformers.AutoModelForCausalLM, transformers.AutoTokenizer)
    )
    config, writer = model.config, gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    kinds = [gguf.TokenType.CONTROL if t.startswith("<|") else gguf.TokenType.NORMAL for t in tokens]
    merges = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer.chat_template)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, weight in model.state_dict().items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp rotates neighbouring rows together
            weight = weight.view(-1, 2, config.head_dim // 2, weight.shape[1]).transpose(1, 2).flatten(0, 2)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weight.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


@contextmanager
def llama_server(model, *options):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = ["llama-server", "-m", model, "--host", "127.0.0.1", "--port", str(port), "-t", "1", *options]
    with (
        model.with_suffix(".log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as server,
    ):
        try:
            for _ in range(1200):
                assert server.poll() is None, model.with_suffix(".log").read_text()
                with suppress(requests.ConnectionError):
                    if requests.get(f"http://127.0.0.1:{port}/health", timeout=10).ok:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def completion(content, finish_reason="stop", prompt_tokens=None):
    """Any content but a string is sent as JSON."""
    text = content if isinstance(content, str | None) else json.dumps(content, ensure_ascii=False)
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": len((text or "").split())}
    return 200, json.dumps({"choices": [choice], "usage": usage}).encode()


def failure(status, message, **headers):
    return status, json.dumps({"error": {"message": message}}).encode(), headers


class Chat:
    """`script(body)` gives a reply's content, or a whole response. `sent` has the bodies that came."""

    def __init__(self, script):
        self.script, self.sent, self.models = script, [], []

    def __enter__(self):
        self._serving = serving(self._answer)
        self.url = f"{self._serving.__enter__()}/v1"
        self.settings = ["baseline=prompted_lm", f"baseline.url={self.url}", "baseline.model=scripted"]
        return self

    def __exit__(self, *error):
        self._serving.__exit__(*error)

    def _answer(self, method, path, body):
        if path == "/v1/models":
            return 200, json.dumps({"data": self.models}).encode(), {"Content-Type": "application/json"}
        if path != "/v1/chat/completions":
            return 404, b"{}"
        self.sent.append(request := json.loads(body))
        reply = self.script(request)
        status, content, *headers = (
            reply if isinstance(reply, tuple) else completion(reply, "stop", words(request))
        )
        return status, content, {"Content-Type": "application/json", **(headers[0] if headers else {})}


def words(request):
    return sum(len(message["content"].split()) for message in request["messages"])


def asked(request):
    """Give the text of the last question."""
    turns = [message["content"] for message in request["messages"] if message["role"] == "user"]
    return next((turn for turn in reversed(turns) if "Text: " in turn), turns[-1]).rpartition("Text: ")[2]
