import io
from decimal import Decimal

import pandas as pd
import pytest

from logicfit import Edge, InputError, Network, read_inputs, read_network
from logicfit.formats.networks import read_prior

EXPECTED = Network([("a", 1, "b"), ("c", -1, "b")])
DATA = pd.DataFrame({"TR:a": [1], "DV:b": [1]})


@pytest.fixture(params=["csv", "tsv", "xlsx", "frame"])
def source(request, tmp_path):
    def make(text):
        frame = pd.read_csv(io.StringIO(text))
        path = tmp_path / f"edges.{request.param}"
        if request.param == "xlsx":
            frame.to_excel(path, index=False, startrow=2)
        else:
            path.write_text(text.replace(",", "\t") if request.param == "tsv" else text)
        return frame if request.param == "frame" else path

    return make


@pytest.mark.parametrize(
    "text",
    [
        "weight,target,Sign,source\n1,b,1,a\n1,b,-1,c\n",
        "source,target,type,effect\na,b,binding,stimulation\nc,b,binding,inhibition\n",
        "source,from,to,interaction\nKEGG,a,b,->\nKEGG,c,b,-|\n",
        "Input,Reaction,Output,Gate\na,->,b,N\nc,-|,b,N\n",
        "source,target,is_inhibition,is_stimulation\na,b,False,True\nc,b,True,False\n",
        "source,target,source_genesymbol,target_genesymbol,mor\nP1,P2,a,b,1\nP3,P2,c,b,-1\n",
        "ENTITYA,ENTITYB,EFFECT\na,b,up-regulates activity\nc,b,down-regulates quantity\n",
        "source,target,weight\na,b,1\nc,b,-1\n",
        "Source Node,Target Node,Interaction Type\na,b,activates\nc,b,inhibits\n",
        "source,target,direction\na,b,+\nc,b,-\n",
    ],
)
def test_the_best_ranked_headings_give_the_edges(source, text):
    assert read_network(source(text)) == EXPECTED


def test_a_notice_says_which_columns_were_taken_and_left(source):
    inputs = read_inputs(source("source,target,Type,Effect\na,b,binding,1\n"), DATA)
    assert inputs.notices == (
        "of the network's columns, took source, target, Effect as the sign; left Type",
    )
    assert read_inputs(source("source,target,sign\na,b,1\n"), DATA).notices == ()


def test_an_edge_may_have_both_signs_or_none(source):
    prior = read_prior(source("source,target,sign\na,b,bimodal\nb,c,undefined\n"))
    assert prior.network == Network([("a", 1, "b"), ("a", -1, "b")], ("c",))
    assert prior.notices == ("left out the edges that have no sign: b to c",)


def test_the_cost_column_gives_costs_and_an_empty_cell_gives_1(source):
    network = read_network(source("source,sign,target,Cost\na,1,b,0.25\nc,-1,b,\nb,1,c,1\n"))
    assert network.costs == {Edge("a", 1, "b"): Decimal("0.25")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,target,score,ref\na,b,0.3,x\n", "none of the columns .* sign"),
        ("source,target,type\na,b,binding\n", "'binding' is not a sign.* column type"),
        ("source,target,weight,direction\na,b,1,-1\n", "could be in weight or in direction"),
        ("source,target,sign,Sign\na,b,1,-1\n", "Sign heads two columns"),
        ("source,target,sign,cost\na,b,1,0\n", "the cost '0' is not above 0"),
        ("source,target,sign,cost\na,b,1,high\n", "the cost 'high' is not a number"),
        ("source,target,sign,cost\na,b,1,2\na,b,1,3\n", "a->b has two costs: 2 and 3"),
        ("source,target,sign,cost\na,and1,1,2\nand1,b,1,1\n", "AND node's row takes no cost"),
    ],
)
def test_a_doubtful_table_is_refused_by_cause(source, text, message):
    with pytest.raises(InputError, match=message):
        read_network(source(text))


def test_remarks_in_a_table_take_no_cost_or_edge_away(tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text('source,target,sign,note,cost\na,b,1,see #2,3\nc,b,-1,"x\ny",4 # dear\n# end\n')
    network = read_network(path)
    assert (network.nodes, list(network.costs.values())) == (("a", "b", "c"), [3, 4])
    path.write_text("source,target,sign,cost\na,b,1,1,5\n")
    with pytest.raises(InputError, match=r"line 2: .*Decimal commas"):
        read_network(path)


def test_further_columns_with_no_header_do_not_become_targets(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("a\t->\tb\tk1\tA\tD\nc\t-|\tb\tk2\tA\tH\n")
    assert read_network(path) == EXPECTED
    path.write_text("a 1 b kinase\nc -1 b phosphatase\n")
    with pytest.raises(InputError, match="kinase, phosphatase, which neither"):
        read_inputs(path, DATA)
    assert len(read_inputs(path, DATA.assign(**{"DV:kinase": 0})).network.edges) == 4
