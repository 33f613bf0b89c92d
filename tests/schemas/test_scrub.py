import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.problems import Problem
from schemas.scrub import scrub, scrub_text
from schemas.tables import Document, Table

# Made-up credentials, put together here so that no scanner takes them for real ones.
TOKEN = "hf_" + "Qw3r" * 9
KEY = "9f8e7d6c" * 4

CHANGED = {
    f"HF_TOKEN={TOKEN} python bench.py": "HF_TOKEN=[redacted] python bench.py",
    f"logged in with {TOKEN}.": "logged in with [redacted].",
    "ghp_" + "a1B2" * 9: "[redacted]",
    "podium_" + "0f" * 24: "[redacted]",
    "sk-proj-" + "a1B2-" * 9: "[redacted]",
    "AKIA" + "ABCD1234" * 2: "[redacted]",
    "eyJ" + "abc1" * 4 + ".eyJ" + "abc2" * 4 + "." + "sig3" * 4: "[redacted]",
    "M" + "Tk4" * 8 + ".Gabc12." + "xyz9" * 8: "[redacted]",
    "-----BEGIN RSA PRIVATE" + " KEY-----\nabc\n-----END RSA PRIVATE KEY----- ok": "[redacted] ok",
    "serve --api-key letmein --port 80": "serve --api-key [redacted] --port 80",
    f"serve --token {KEY}": "serve --token [redacted]",
    "Namespace(api_key='open sesame', seed=0)": "Namespace(api_key='[redacted]', seed=0)",
    '{"openaiApiKey": "letmein"}': '{"openaiApiKey": "[redacted]"}',
    "['--api-key', 'letmein']": "['--api-key', '[redacted]']",
    f"-H 'Authorization: Bearer {KEY}'": "-H 'Authorization: Bearer [redacted]'",
    f"eos_token=end,token={KEY},dtype=half": "eos_token=end,token=[redacted],dtype=half",
    f"my key WANDB_API_KEY={KEY}": "my key WANDB_API_KEY=[redacted]",
    "curl -s -u red:letmein https://example.org": "curl -s -u [redacted] https://example.org",
    f"TOGETHER_KEY={KEY} AccountKey={KEY}": "TOGETHER_KEY=[redacted] AccountKey=[redacted]",
    "/mnt/c/Users/Red Team/a.gguf /data/users/red/b": "~/a.gguf ~/b",
    "on ip-172-31-5-10, DESKTOP-AB12CD3 and Reds-MacBook-Pro": "on HOST, HOST and HOST",
    "password: hunter2": "password: [redacted]",
    "Authorization: Basic cmVkOnJlZA": "Authorization: Basic [redacted]",
    "https://red:p@ss@example.org/x": "https://[redacted]@example.org/x",
    f"https://example.org/x?a=1&token={KEY}&b=2": "https://example.org/x?a=1&token=[redacted]&b=2",
    "by Red <red.team+ml@example.co.uk>.": "by Red <[email]>.",
    "/home/red/models/a.gguf": "~/models/a.gguf",
    "-I/home/red/include:/mnt/nfs/home/blue": "-I~/include:~",
    "ok _/Users/red/go file:///root/a": "ok _~/go file://~/a",
    r"C:\Users\Red Team\bench.exe": r"~\bench.exe",
    r'"c:\\users\\red\\a" "\/home\/red\/a"': r'"~\\a" "~\/a"',
    "red@gpu-box:~/src$ make": "user@HOST:~/src$ make",
    "[red@gpu-box src]$ make": "[user@HOST src]$ make",
    "ssh -p 22 red@gpu7.example.org ls": "ssh -p 22 user@HOST ls",
    "http://gpu-box:8000/v1 is gpu-box": "http://HOST:8000/v1 is HOST",
    "http://gpu7.example.org:8000/v1": "http://HOST:8000/v1",
    "https://ci.acme.internal/run/4": "https://HOST/run/4",
    '--url "gpu-box:8000" --host 203.0.113.9': '--url "HOST:8000" --host HOST',
    "from 192.168.1.20 and 10.0.0.5, on reds-laptop.local.": "from HOST and HOST, on HOST.",
    "Linux gpu-box 6.8.0-45-generic #45 SMP": "Linux HOST 6.8.0-45-generic #45 SMP",
}

KEPT = [
    "https://github.com/example/repo/actions/runs/123",
    "https://example.org/home/page",
    "git@github.com:example/repo.git",
    "s3://bucket/results http://localhost:8000 host='127.0.0.1'",
    "pass@1 mAP@0.5 recall@k model@main pp512 @ d1024 actions/checkout@v4 yolo@v2.onnx",
    "TensorRT 10.2.0.19, driver 535.104.05, cuDNN 8.9.7.29",
    "max_tokens=128 tokenizer=gpt2 eos_token=<|endoftext|> ms_per_token=12.5ms sort_key=latency_p50",
    "time to first token: 120.25ms",
    "api_key=None --api-key $OPENAI_API_KEY hf_token=True",
    "Set HF_TOKEN first, then revoke the token and make a new one.",
    "hf_hub_download sk-learn-random-forest-baseline task-0123456789abcdefghijklmn",
    "Q4_K_M@llama.cpp resnet@v1.5.int llama@2.1.beta",
    "api_key=os.environ.get(NAME), api_key=openai_api_key, set `EXA_API_KEY=` first",
    "BenchmarkRoute/api/users/red-8",
    "BenchmarkRoute/home/cached-8",
    "67212c87" * 8,
]


def document(*rows, name="", **extras):
    columns = {field: [row[field] for row in rows] for field in rows[0]}
    return Document("json", [Table(name, columns, range(1, len(rows) + 1), **extras)])


def masked(text):
    return re.sub(r"host-[0-9a-f]{8}", "HOST", text)


def scrubbed(row, salt="salt"):
    return scrub(document(row), salt).tables[0].rows()[0]


@pytest.mark.parametrize("text", CHANGED, ids=range(len(CHANGED)))
def test_private_text_is_replaced(text):
    assert masked(scrub_text(text)) == CHANGED[text]


@pytest.mark.parametrize("text", KEPT)
def test_text_that_only_looks_private_stays(text):
    assert scrub_text(text) == text


@pytest.mark.parametrize("field", ["api_key", "input_config.endpoint.api_key", "env.HF_TOKEN", "Password", "token"])
def test_a_field_named_for_a_credential_loses_its_value(field):
    assert scrubbed({field: "hunter2hunter"}) == {field: "[redacted]"}


def test_fields_about_a_models_tokens_and_hardware_stay():
    row = {
        "prompt_tokens": 51200,
        "tokenizer": "example/llama-3-8b",
        "prompt_token_sha256": KEY,
        "tokenizer_eos_token": ["<|endoftext|>", "15164300"],
        "time_to_first_token": "120.25ms",
        "token": "hello",
        "api_key": "EMPTY",
        "interconnect.accelerator_host": "InfiniBand",
        "machine": "x86_64",
        "node": "v20.11.0",
        "host": "Ryzen 9 7950X",
        "software.tensorrt": "10.2.0.19",
    }
    assert scrubbed(row) == row


def test_a_credential_after_its_flag_or_header_in_a_list_goes():
    row = scrubbed({"argv": ["serve", "--api-key", "letmein", "-v"], "headers": [["X-Api-Key", "letmein"]]})
    assert row == {"argv": ["serve", "--api-key", "[redacted]", "-v"], "headers": [["X-Api-Key", "[redacted]"]]}


def test_the_sender_is_told_where_a_token_was_without_seeing_it_again():
    (warning,) = scrub(document({"cmd": "run"}, {"cmd": f"run {TOKEN}"}, {"cmd": TOKEN}), "salt").warnings
    assert warning.where == 'row 2, field "cmd"'
    assert "token" in warning.message
    assert "revoke" in warning.message


def test_the_sender_is_told_of_a_token_in_a_log_line_that_was_not_read():
    (warning,) = scrub(document({"ms": 1}), "salt", f"starting\n$ HF_TOKEN={TOKEN} ./bench\nms\n1\n").warnings
    assert warning.where == "line 2"
    assert scrub(document({"ms": 1}), "salt", "$ HF_TOKEN=$TOKEN ./bench --max-tokens 5").warnings == []


def test_paths_addresses_and_hosts_need_no_warning():
    assert scrub(document({"a": "/home/red/x", "b": "red@example.org", "host": "gpu-box"}), "salt").warnings == []


def test_a_host_has_one_pseudonym_for_a_salt_and_another_for_the_next():
    first = scrubbed({"hostname": "gpu-box"})["hostname"]
    assert masked(first) == "HOST"
    assert scrubbed({"machine_info.node": "GPU-Box"})["machine_info.node"] == first
    assert scrub_text("http://gpu-box/", "salt") == f"http://{first}/"
    assert scrubbed({"hostname": "gpu-box"}, "pepper")["hostname"] != first
    assert scrubbed({"hostname": "gpu-box2"})["hostname"] != first


def test_a_named_host_is_replaced_wherever_else_it_occurs():
    row = scrubbed({"log": ["out/run_gpu-box_3.txt", "gpu-box2"], "gpu-box.load": 1, "host": "gpu-box.example.org"})
    assert masked(str(row)) == str({"log": ["out/run_HOST_3.txt", "gpu-box2"], "HOST.load": 1, "host": "HOST"})


@pytest.mark.parametrize(("host", "other"), [("h100", "h100"), ("falcon", "falcon-7b"), ("ubuntu", "ubuntu 24.04")])
def test_a_host_named_after_hardware_or_a_model_leaves_those_alone(host, other):
    row = scrubbed({"host": host, "other": other})
    assert (masked(row["host"]), row["other"]) == ("HOST", other)


def test_a_host_named_after_a_product_leaves_the_products_field_alone():
    row = scrubbed({"hostname": "spark", "gpu_info": "DGX spark", "note": "ran on spark"})
    assert (row["gpu_info"], masked(row["note"])) == ("DGX spark", "ran on HOST")


def test_many_hosts_are_all_found_again():
    rows = [{"host": f"worker-{number}", "log": f"on worker-{number}."} for number in range(50)]
    after = scrub(document(*rows), "salt").tables[0].rows()
    assert all(row["log"] == f"on {row['host']}." for row in after)
    assert len({row["host"] for row in after}) == 50


def test_names_written_text_units_and_warnings_are_scrubbed_too():
    before = document(
        {"/home/red/a": 1, "/home/blue/a": 2, TOKEN: 3},
        name="red@example.org",
        written={"/home/red/a": ["[1](http://gpu-box/1)"]},
        units={"/home/blue/a": ["/home/red"]},
    )
    before.warnings.append(Problem(where="/home/red/a", message="Seen on gpu-box."))
    after = scrub(before, "salt")
    assert after.tables[0].rows() == [{"~/a": 1, "~/a #2": 2, "[redacted]": 3}]
    assert not re.search(rf"red\b|blue|gpu-box|{TOKEN}", repr(after))
    assert "revoke" in after.warnings[-1].message
    assert TOKEN in before.tables[0].columns


@settings(derandomize=True, database=None, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*CHANGED, *KEPT]), max_size=4), st.sampled_from([" ", "\n", ", "]))
def test_scrubbing_twice_changes_nothing_more(pieces, joint):
    once = scrub(document({"note": joint.join(pieces), "host": "gpu-box", "argv": pieces}), "salt")
    assert scrub(once, "salt") == once
    assert TOKEN not in repr(once)
