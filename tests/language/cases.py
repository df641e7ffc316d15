"""What the shared tests need of the language models, in any task."""


def settings(task, baseline, fixture):
    """An odd text gets no usable reply from so small a model."""
    labelled, own = fixture("language_data")(task)
    own += [f"train_file={labelled}", f"baseline.model={fixture('chat_encoder')(task)}"]
    own += ["baseline.allow_failures=true", "baseline.max_tokens=64", "baseline.retries=0"]
    own += ["cache_outputs=false", "device=cpu", "precision=fp32"]
    steps = ["trainer.max_steps=3", "trainer.eval_every_steps=3", "trainer.learning_rate=1e-4"]
    return own + steps * (baseline == "tuned_lm"), labelled
