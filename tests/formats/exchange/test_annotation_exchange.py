"""Colors, groups, text boxes and arc labels in other tools' formats."""

import itertools
import random
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import bngui
from bngui.edits import annotations as edits
from bngui.edits.plates import add_plate
from bngui.formats.reading import read_text
from bngui.formats.registry import WRITABLE_FORMATS
from bngui.formats.writing import serialize_document
from bngui.layout.geometry import NodeOutline, Rect
from bngui.layout.node_sizes import estimate_node_sizes
from bngui.layout.text_box_sizes import estimate_text_box_size
from bngui.model.annotations import TextBox
from tests.support.annotation_samples import (
    build_annotated_network,
    describe_annotations,
    describe_groups,
    get_text_positions,
)
from tests.support.format_samples import DIALECTS_DIRECTORY, SPECIAL_NAMES
from tests.support.networks import PUBLIC_DIRECTORY, generate_random_network

FORMAT_BY_SUFFIX = {file_format.suffixes[0]: file_format for file_format in WRITABLE_FORMATS}
GENIE_TEXT = (DIALECTS_DIRECTORY / "genie_submodels.xdsl").read_text(encoding="utf-8")
NETICA_TEXT = (DIALECTS_DIRECTORY / "netica_node_sets.dne").read_text(encoding="utf-8")
TABLE_LOSS = "Which nodes show their tables: left out."


def convert_network(net, suffix):
    """Return the result of writing and reading `net`, and the loss messages."""
    text, losses = serialize_document(net, FORMAT_BY_SUFFIX[suffix])
    result = read_text(text)
    assert result.skipped == () or suffix not in (".xdsl", ".dne", ".dot")
    return result.document_state, [loss.message for loss in losses]


def get_relative_positions(net):
    """Return the positions of nodes and text boxes, by name, relative to the first name's."""
    positions = {net.network.nodes[key].name: point for key, point in net.diagram.positions.items()}
    origin = positions[min(positions)]
    relative_positions = {name: point - origin for name, point in positions.items()}
    return relative_positions | get_text_positions(net, origin)


def assert_no_overlaps(net):
    """Check that siblings are disjoint, with a group as the bounding box of its contents."""
    annotations, sizes = net.diagram.annotations, estimate_node_sizes(net.network)

    def compute_bounds(group_id):
        rects = [
            NodeOutline.from_center(point, sizes[node_id]).bounding_rect
            for node_id, point in net.diagram.positions.items()
            if annotations.get_group_id(node_id) == group_id
        ]
        rects += [
            Rect.from_points([box.position, box.position + complex(*estimate_text_box_size(box))])
            for box in annotations.text_boxes.values()
            if box.group_id == group_id
        ]
        rects += [
            compute_bounds(key).expand_by(20)
            for key, group in annotations.groups.items()
            if group.parent_group_id == group_id
        ]
        assert not any(a.intersects_rect(b) for a, b in itertools.combinations(rects, 2))
        return Rect.from_rects(rects)

    assert len(net.diagram.positions) == len(net.names)
    compute_bounds(None)


def generate_annotated_network(seed):
    """Return a network with random positions and annotations, whose texts need escaping."""
    rng = random.Random(seed)
    net = generate_random_network(seed, 8, 0.3, sizes=(2,))
    net = net.with_positions(
        {key: complex(rng.randint(-900, 900), rng.randint(-900, 900)) for key in range(8)}
    )
    names = rng.sample([*SPECIAL_NAMES, "Nature", "Color_123abc", "NOTE1", "bnet x {"], 12)
    for name in names[:5]:
        net = edits.add_group(net, name, rng.sample(range(8), rng.randint(1, 4)))
        net = edits.update_group(
            net,
            max(net.diagram.annotations.groups),
            is_collapsed=rng.random() < 0.5,
            color=rng.choice(["", "#123abc"]),
        )
        net = edits.set_node_color(net, [rng.randrange(8)], rng.choice(["#123abc", "#000000"]))
    for name in names[5:]:
        text_box = TextBox(
            f"{name}\n$\\nu$ </caption> \\n",
            complex(rng.randint(-1200, 1200), rng.randint(-1200, 1200)),
            rng.randrange(50, 500, 5),
            group_id=rng.choice([None, *net.diagram.annotations.groups]),
            font_scale=rng.choice([0.8, 1, 2.4]),
            is_bold=rng.random() < 0.5,
        )
        net = edits.add_text_box(net, text_box)
    return net


@pytest.mark.parametrize("suffix", [".xdsl", ".dne"])
@pytest.mark.parametrize("seed", range(25))
def test_annotations_and_positions_survive_a_round_trip(seed, suffix):
    net = generate_annotated_network(seed)
    loaded, losses = convert_network(net, suffix)
    assert losses == []
    assert describe_annotations(loaded) == describe_annotations(net)
    assert get_relative_positions(loaded) == pytest.approx(get_relative_positions(net), abs=4)


@pytest.mark.parametrize("suffix", [".xdsl", ".dot"])
@pytest.mark.parametrize("label", ['<b>"a" & b</b>', "$\\nu$\nof 雨", "]; x -> y"])
def test_arc_labels_and_node_colors_survive_a_round_trip(label, suffix):
    net = edits.set_arc_label(build_annotated_network(), (0, 1), label)
    description = describe_annotations(convert_network(net, suffix)[0])
    assert description["labels"] == {("a", "b"): label}
    assert description["colors"] == {"a": "#ff8800", "d": "#ff8800"}


def test_netica_keeps_only_arc_labels_that_are_identifiers():
    net = edits.set_arc_label(build_annotated_network(), (1, 2), "leads to")
    loaded, losses = convert_network(edits.update_text_box(net, 2, color="#abcdef"), ".dne")
    assert describe_annotations(loaded)["labels"] == {("a", "b"): "causes"}
    assert [box.color for box in loaded.diagram.annotations.text_boxes.values()] == ["", "#abcdef"]
    assert losses == [
        "The labels of arrows that are not distinct identifiers: left out, for “leads to”.",
        TABLE_LOSS,
    ]


@pytest.mark.parametrize("suffix", sorted(FORMAT_BY_SUFFIX.keys() - {".bngui", ".json"}))
def test_every_omitted_annotation_is_listed_as_a_loss(suffix):
    net = edits.update_text_box(build_annotated_network(), 2, color="#abcdef")
    loaded, losses = convert_network(net, suffix)
    annotations = loaded.diagram.annotations
    for items, description in (
        (annotations.color_by_node, "The colours of nodes"),
        (annotations.groups, "Groups"),
        (annotations.text_boxes, "Text boxes"),
        (annotations.label_by_arc, "The labels of arrows"),
    ):
        assert (f"{description}: left out." in losses) == (not items)
    assert TABLE_LOSS in losses
    assert ("The colours of text boxes: left out." in losses) == (suffix == ".xdsl")


@pytest.mark.parametrize("suffix", [".xdsl", ".dne"])
@pytest.mark.parametrize("has_positions", [True, False])
def test_instances_of_a_plate_get_the_annotations_of_their_template(suffix, has_positions):
    net = add_plate(build_annotated_network(), [0, 1], 2)
    if not has_positions:
        net = replace(net, diagram=replace(net.diagram, positions={}))
    description = describe_annotations(convert_network(net, suffix)[0])
    assert description["groups"] == {"Outer": ["c"], "Outer/Inner": ["a_1", "a_2", "b_1", "b_2"]}
    assert sorted(description["colors"]) == ["a_1", "a_2", "d"]
    assert sorted(description["labels"]) == [("a_1", "b_1"), ("a_2", "b_2")]


def test_written_xdsl_has_the_element_order_and_coordinates_of_genie():
    text, _ = serialize_document(build_annotated_network(), FORMAT_BY_SUFFIX[".xdsl"])
    root = ElementTree.fromstring(text)
    assert [child.tag for child in root] == ["properties", "nodes", "extensions"]
    icon_tags = ["name", "interior", "outline", "font", "position"]
    inner = root.find("extensions/genie/submodel[@id='Outer']/submodel[@id='Inner']")
    assert [child.tag for child in inner] == [*icon_tags, "node", "node", "textbox"]
    assert [child.tag for child in inner[-1]] == ["caption", "font", "position"]
    assert root.find("extensions/genie")[-1].attrib == {"parent": "a", "child": "b"}
    assert min(int(x) for element in root.iter("position") for x in element.text.split()) >= 0


def test_genie_submodels_open_expanded_in_the_order_of_their_icons():
    result = read_text(GENIE_TEXT)
    net = result.document_state
    assert describe_annotations(net) == {
        "colors": {"Rain": "#99ccff"},
        "groups": {
            "Weather": ["Cloud", "Rain"],
            "The garden": ["Hose"],
            "The garden/Lawn": ["Wet"],
        },
        "group_styles": {
            "Weather": (False, ""),
            "The garden": (False, "#ccffcc"),
            "The garden/Lawn": (False, ""),
        },
        "texts": [
            ("A wet lawn\nand its causes", "", 312, "", 2, True),
            ("Checked at dawn.", "The garden/Lawn", 156, "", 1, False),
        ],
        "labels": {("Rain", "Wet"): "within an hour"},
        "tables": {},
    }
    assert (result.skipped, net.network.notes) == (("GeNIe's styling",), "")
    positions = get_relative_positions(net)
    assert positions["Rain"].real < positions["Hose"].real < positions["Slip"].real
    assert positions["Cloud"].real == positions["Rain"].real
    assert_no_overlaps(net)


def test_netica_node_sets_color_by_priority_and_group_where_they_nest():
    result = read_text(NETICA_TEXT)
    description = describe_annotations(result.document_state)
    assert description["colors"] == {"Cloud": "#99ccff", "Rain": "#ff8080", "Slip": "#ff8080"}
    assert description["groups"] == {"Weather": ["Cloud", "Rain"], "Garden": ["Hose", "Wet"]}
    assert [(text[0], text[4]) for text in description["texts"]] == [
        ("A wet lawn\nand its causes", 2)
    ]
    assert description["labels"] == {("Rain", "Wet"): "soaks"}
    assert set(result.skipped) == {
        "the name of the node set Reported",
        "the constant Rate",
        "Netica's display settings",
    }
    assert_no_overlaps(result.document_state)


def test_netica_node_set_that_encloses_another_node_is_not_a_group():
    result = read_text(NETICA_TEXT.replace("(Hose, Wet)", "(Hose, Slip)"))
    assert "Garden" not in describe_groups(result.document_state)
    assert "the name of the node set Garden" in result.skipped


@pytest.mark.parametrize(
    ("text", "suffix"), [(GENIE_TEXT, ".xdsl"), (NETICA_TEXT, ".dne")], ids=len
)
def test_annotations_of_other_tools_survive_a_round_trip(text, suffix):
    net = read_text(text).document_state
    expected, actual = map(describe_annotations, (net, convert_network(net, suffix)[0]))
    assert actual.pop("texts") == [pytest.approx(item, abs=1) for item in expected.pop("texts")]
    assert actual == expected


@pytest.mark.parametrize("seed", range(15))
def test_interleaved_submodels_from_genie_are_separated(seed):
    text, _ = serialize_document(generate_annotated_network(seed), FORMAT_BY_SUFFIX[".xdsl"])
    assert_no_overlaps(read_text(text.replace('app="bngui"', 'app="GeNIe"')).document_state)


@pytest.mark.parametrize(
    ("old", "new", "remark"),
    [
        ("Checked at dawn.", "x" * 10_001, "added to the network's notes"),
        ("within an hour", "x" * 1001, "more than 1,000 characters"),
        ("<name>Weather", "<name>" + "x" * 1001, "groups that exceed a limit"),
        ('child="Wet"', 'child="Cloud"', "undeclared arrow"),
        ('<node id="Wet">', '<node id="Dry">', "groups without nodes"),
        ("99ccff", "blue", "GeNIe's styling"),
        ("20 10 220 60", "20 10 1e300 60", "<position>"),
        ("<position>", "<position>x ", "<position>"),
    ],
    ids=lambda text: text[:20],
)
def test_invalid_genie_annotation_is_reported_and_the_file_opens(tmp_path, old, new, remark):
    net = read_text(GENIE_TEXT.replace(old, new)).document_state
    assert remark in " ".join(net.remarks)
    assert_no_overlaps(net)
    bngui.save(net, tmp_path / "net.bngui")
    assert bngui.load(tmp_path / "net.bngui") == net


def test_submodels_beyond_the_depth_limit_merge_into_their_parent():
    text = GENIE_TEXT.replace('<submodel id="Weather">', '<submodel id="Weather">' * 20)
    result = read_text(text.replace("</submodel>", "</submodel>" * 20, 1))
    assert describe_groups(result.document_state)["/".join(["Weather"] * 16)] == ["Cloud", "Rain"]
    assert "groups that exceed a limit of count, depth or name length" in result.skipped


@pytest.mark.skipif(not PUBLIC_DIRECTORY.joinpath("dne").is_dir(), reason="needs BNGUI_NETWORKS")
def test_default_colors_of_public_files_paint_no_node():
    net = bngui.load(PUBLIC_DIRECTORY / "xdsl/asia_deterministic.xdsl")
    assert list(net.diagram.annotations.color_by_node.values()) == ["#0000ff"]
    description = describe_annotations(bngui.load(PUBLIC_DIRECTORY / "dne/cancer_v5.dne"))
    assert (description["colors"], description["groups"]) == ({}, {"target": ["Cancer"]})
    assert description["texts"][0][0].startswith("A simple example network.\n\nWith")
