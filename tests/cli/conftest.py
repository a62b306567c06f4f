import pytest

from chimap.cli import main


@pytest.fixture
def chimap(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder, and give its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, arguments)))
        return stopped.value.code, *capsys.readouterr()

    return run
