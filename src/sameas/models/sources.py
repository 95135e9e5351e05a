"""Where a model's original files come from: a folder, or the Hugging Face hub."""

from pathlib import Path

from sameas.models.errors import ModelUnavailable

SOURCE_FILES = (
    "config.json",
    "model.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
)


def local_folder(model: str) -> Path | None:
    """Return the folder that `model` names, or None if it is a name on the hub."""
    path = Path(model).expanduser()
    if model and path.is_dir():
        return path.resolve()
    if not model or path.is_absolute() or model.startswith(".") or path.exists():
        raise ModelUnavailable(
            repr(model), "there is no such folder", "Give a model's folder or its name on the hub"
        )
    return None


def download(model: str) -> Path:
    """Fetch the files, with the hub client's progress bar on standard error."""
    from huggingface_hub import errors, snapshot_download  # pyright: ignore[reportUnknownVariableType]

    try:
        return Path(snapshot_download(model, allow_patterns=list(SOURCE_FILES)))
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise ModelUnavailable(
            model,
            "it is neither a folder nor a model that huggingface.co offers you",
            "Check the name (a private model needs HF_TOKEN)",
        ) from error
    except Exception as error:  # Which errors come through depends on the client's HTTP library.
        reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise ModelUnavailable(
            model,
            f"it could not be downloaded from huggingface.co ({reason})",
            "Check the name and the network, give the folder of a copy",
        ) from error
