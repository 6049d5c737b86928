from pages import dataset, text_of, texts

import logicfit
from logicfit import Setup, learn, report
from logicfit.workflows.diagnose.diagnose import diagnose

# x switches c on in the data, but the network gives it no path there.
EDGES = [("a", 1, "b"), ("a", 1, "c"), ("x", 1, "b")]
DATA = dataset(Setup(("a", "x"), (), ("b", "c")), "00 0 0, 10 0.9 0, 01 0 1, 11 1 1")


def test_a_diagnosis_is_shown_from_python_and_from_the_folder(tmp_path):
    result, found = learn(EDGES, DATA), diagnose(EDGES, DATA, shuffles=0)
    page = report(result, diagnosis=found, solve=False)
    text = text_of(page, "diagnosis")
    assert all(sentence in text for sentence in found.verdict)
    assert "add x → c 20,000" in text
    assert "c x 1.00 no path from x" in text
    tips = ["c: 20,000 no model of this network can fit", "b: 100 no Boolean model can fit"]
    assert texts(page.figures["diagnosis"], "title") == tips
    logicfit.save(result, tmp_path)
    found.save(tmp_path)
    assert report(tmp_path, solve=False).html == page.html
