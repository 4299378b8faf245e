"""Both back ends, on the default model's real weights."""

import json
import re
import shutil

import numpy as np
import pytest

from cards import builtin_deck
from embeddings.download import fetch
from embeddings.errors import ModelError
from embeddings.model import load_encoder
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL, parse_model
from tests.embeddings.conftest import cosines

pytestmark = pytest.mark.slow

TEXTS = ["a picture of a cow", "a picture of a rocket", "na obrázku je žaba"]
BOXES = [(0, 0, 1, 1), (0, 0, 0.5, 0.5), (0.5, 0.5, 1, 1)]
RENAMES = [
    (r"text_model\.embeddings\.position_embedding\.weight", "text.positional_embedding"),
    (r"text_model\.embeddings", "text"),
    (r"text_model\.final_layer_norm", "text.ln_final"),
    (r"text_model\.head", "text.text_projection"),
    (r"text_model\.encoder\.layers", "text.transformer.resblocks"),
    (r"(resblocks.*)layer_norm", r"\1ln_"),
    (r"(resblocks.*)fc1", r"\1c_fc"),
    (r"(resblocks.*)fc2", r"\1c_proj"),
    (r"(resblocks.*)self_attn\.q_proj\.", r"\1attn.in_proj_"),
    (r"vision_model\.embeddings\.position_embedding\.weight", "visual.trunk.pos_embed"),
    (r"vision_model\.embeddings\.patch_embedding", "visual.trunk.patch_embed.proj"),
    (r"vision_model\.post_layernorm", "visual.trunk.norm"),
    (r"vision_model\.encoder\.layers", "visual.trunk.blocks"),
    (r"vision_model\.head", "visual.trunk.attn_pool"),
    (r"layer_?norm", "norm"),
    (r"(trunk.*)self_attn\.q_proj", r"\1attn.qkv"),
    (r"self_attn", "attn"),
    (r"(trunk.*?)(attention\.)?out_proj", r"\1proj"),
    (r"probe", "latent"),
]


@pytest.fixture(scope="module")
def folder():
    return fetch(DEFAULT_MODEL, print)


@pytest.fixture(scope="module")
def encoder(folder):
    return load_encoder(DEFAULT_MODEL, folder, print)


@pytest.fixture(scope="module")
def farm():
    return builtin_deck().card("farmyard").image()


@pytest.fixture
def open_clip_folder(folder, tmp_path):
    """open_clip's ViT-B-16-SigLIP2 is the same network under other names."""
    import open_clip
    import torch
    from safetensors.torch import load_file, save_file

    source, weights = load_file(folder / "model.safetensors"), {}
    for old, value in source.items():
        if ".k_proj" in old or ".v_proj" in old:
            continue
        if ".q_proj" in old:
            value = torch.cat([source[old.replace("q_proj", f"{part}_proj")] for part in "qkv"])
        new = old
        for pattern, replacement in RENAMES:
            new = re.sub(pattern, replacement, new)
        if "attention.in_proj_" in new:
            weights[new.replace("attention.in_proj_", "q.")] = value[:768].clone()
            weights[new.replace("attention.in_proj_", "kv.")] = value[768:].clone()
        else:
            weights[new] = value[None] if "pos_embed" in new else value[0] if "logit" in new else value
    save_file(weights, tmp_path / "open_clip_model.safetensors")
    config = {
        "model_cfg": open_clip.get_model_config("ViT-B-16-SigLIP2"),
        "preprocess_cfg": {
            "mean": [0.5] * 3,
            "std": [0.5] * 3,
            "interpolation": "bilinear",
            "resize_mode": "squash",
        },
    }
    (tmp_path / "open_clip_config.json").write_text(json.dumps(config))
    for file in [*folder.glob("token*"), folder / "special_tokens_map.json"]:
        shutil.copyfile(file, tmp_path / file.name)
    yield tmp_path
    (tmp_path / "open_clip_model.safetensors").unlink()


def test_vectors_are_those_of_the_model_used_as_its_makers_say(encoder, folder, farm):
    import torch
    from transformers import AutoModel, AutoProcessor

    inputs = AutoProcessor.from_pretrained(folder)(
        text=TEXTS, images=[farm], padding="max_length", max_length=64, return_tensors="pt"
    )
    with torch.inference_mode():
        reference = AutoModel.from_pretrained(folder)(**inputs)
    assert cosines(encoder.encode_texts(TEXTS), reference.text_embeds.numpy()).min() > 0.998
    assert cosines(encoder.encode_regions(farm, BOXES[:1]), reference.image_embeds.numpy()).min() > 0.998


def test_both_back_ends_agree(encoder, open_clip_folder, farm):
    spec = parse_model(str(open_clip_folder))
    assert spec.backend == "open_clip"
    other = load_encoder(spec, open_clip_folder, print)
    assert cosines(other.encode_texts(TEXTS), encoder.encode_texts(TEXTS)).min() > 0.995
    assert cosines(other.encode_regions(farm, BOXES), encoder.encode_regions(farm, BOXES)).min() > 0.99


def test_a_text_is_the_same_in_any_case_alone_or_in_a_batch(encoder):
    alone = encoder.encode_texts(["pes"])[0]
    batch = encoder.encode_texts(["PES", "veľký hnedý pes, ktorý beží po lúke za loptou " * 9, "Pes"])
    assert (batch[[0, 2]] @ alone).min() > 0.9995


def test_text_that_looks_like_a_picture_file_stays_text(encoder, farm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = encoder.encode_texts(["farm.png"])
    farm.save("farm.png")
    assert cosines(before, encoder.encode_texts(["farm.png"]))[0] > 0.9999


@pytest.mark.parametrize("by_crops", [False, True])
def test_a_region_shows_what_is_in_it(encoder, farm, by_crops):
    from embeddings.regions import encode_regions

    corners = [(0, 0.5, 0.45, 0.85), (0.55, 0.35, 1, 0.7)]
    if by_crops:

        def whole(images):
            return np.vstack([encoder.encode_regions(image, BOXES[:1]) for image in images])

        regions = encode_regions(whole, None, farm, corners)
    else:
        regions = encoder.encode_regions(farm, corners)
    match = regions @ encoder.encode_texts(["a picture of a cow", "a picture of a tractor"]).T
    assert match.argmax(axis=1).tolist() == [0, 1]


def test_bfloat16_rounds_words_a_little_and_pictures_not_at_all(folder, farm, monkeypatch):
    words, pictures = [], []
    for precision in ("float32", "bfloat16"):
        monkeypatch.setenv("WORDJUDGE_PRECISION", precision)
        encoder = load_encoder(DEFAULT_MODEL, folder, print)
        words.append(encoder.encode_texts(TEXTS[:1]))
        pictures.append(encoder.encode_regions(farm, BOXES))
    assert 1e-4 < np.linalg.norm(words[0] - words[1]) < 0.03
    np.testing.assert_allclose(*pictures, atol=1e-6)


def test_a_text_model_is_refused_for_pictures(farm):
    with pytest.raises(ModelError, match="only_text"):
        load_encoder(MEANING_MODEL, fetch(MEANING_MODEL, print), print).encode_regions(farm, BOXES)
