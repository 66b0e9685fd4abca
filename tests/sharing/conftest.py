import os
import uuid

import pytest


@pytest.fixture(scope="module", autouse=True)
def environment(tmp_path_factory):
    """Nothing of the machine's own set-up reaches these tests, or the processes that they start."""
    home = tmp_path_factory.mktemp("home")
    variables = {
        "AWS_ACCESS_KEY_ID": "dummy-key-id",
        "AWS_SECRET_ACCESS_KEY": "dummy-secret-value",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_MAX_ATTEMPTS": "1",
        "AWS_CONFIG_FILE": str(home / "aws-config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(home / "aws-credentials"),
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
        "DVC_NO_ANALYTICS": "1",
        "DVC_SITE_CACHE_DIR": str(home / "dvc-site"),
        "DVC_GLOBAL_CONFIG_DIR": str(home / "dvc"),
        "GIT_CONFIG_GLOBAL": str(home / "gitconfig"),
    }
    (home / "gitconfig").write_text(
        "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_", "GIT_"))]:
            patch.delenv(name)
        for name, value in variables.items():
            patch.setenv(name, value)
        yield patch


@pytest.fixture(scope="module")
def s3(environment):
    """A client of moto's server, which listens on loopback."""
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    environment.setenv("AWS_ENDPOINT_URL", endpoint)
    yield boto3.session.Session().client("s3", endpoint_url=endpoint)
    server.stop()


@pytest.fixture
def bucket(s3):
    name = f"evals-{uuid.uuid4().hex[:8]}"
    s3.create_bucket(Bucket=name)
    return name
