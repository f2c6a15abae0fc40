import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.ingest import read_content, read_paragraphs

NOTES = "---\ntags: x\n---\n# Sky {#top}\n\nA *bright* [comet](u.html)\n`tail` too\n\n| a | b |\n|-|-|\n\n<p>raw</p>\n"


def test_markup_is_removed():
    assert read_paragraphs("a.md", NOTES) == ["Sky", "A bright comet tail too", "a", "b", "raw"]


def test_line_numbers_refer_to_the_source():
    result = read_content("a.md", NOTES, per="line")
    assert result.names == [f"a.md:{line}" for line in (4, 6, 7, 9, 12)]
    assert result.texts[:3] == ["Sky", "A bright comet", "tail too"]
    assert read_content("a.md", NOTES, per="paragraph").names == [f"a.md:{line}" for line in (4, 6, 9, 12)]


def test_removed_syntax_preserves_line_numbers():
    source = "---\nlayout: x\ntitle: Sky\n---\nimport A from 'a'\n{{< figure\nsrc=x >}}\nmoon\n"
    assert read_content("a.md", source, per="line").documents == [("a.md:3", "Sky"), ("a.md:8", "moon")]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("+++\ntitle = 'Sky'\ndate = 2\n+++\nmoon", ["Sky", "moon"]),
        ('---\ntitle: "Caf\\u00e9: a \\"tour\\""\n---\nmoon', ['Café: a "tour"', "moon"]),
        ('---\ntitle: "C:\\Windows"\n---\n', ["C:\\Windows"]),
        ("---\ntitle: 'It''s late'\n---\n", ["It's late"]),
        ("---\ntitle: Learn C# # remark\nlayout: post\n---\n", ["Learn C#"]),
        ("---\ntitle: >-\n  Night\n  sky\nlayout: post\n---\n", ["Night sky"]),
        ("---\ntitle:\nlayout: post\nseo:\n  title: junk\n---\nmoon", ["moon"]),
        ("---\n---\nmoon", ["moon"]),
        ("---\n\nsun\n\n---\nmoon", ["sun", "moon"]),
        ("sun\n\n---\nkey: value\n---\n", ["sun", "key: value"]),
    ],
)
def test_front_matter(source, expected):
    assert read_paragraphs("a.md", source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A <script> tag\n\nmoon", ["A <script> tag", "moon"]),
        ("See <noframes> here\n\nmoon", ["See <noframes> here", "moon"]),
        ("A <script> tag\n\nmoon\n\n<script>junk</script>", ["A <script> tag", "moon"]),
        ("Open <style> here\n\nand </style> there", ["Open <style> here", "and there"]),
        ("- <main> first\n- <footer> last", ["first", "<footer> last"]),
        ('<script>\nwrite("</p>")\n</script>\n\nmoon', ["moon"]),
        ("<div><nav><ul><li>junk</li></ul></nav></div>\n\nmoon", ["moon"]),
    ],
)
def test_mentioned_tags_hide_nothing(source, expected):
    assert read_paragraphs("a.md", source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('sun {{< figure src="a.png" >}} {{% note %}}moon{{% /note %}}', ["sun moon"]),
        ("{% if page.x %}sun{% else %}moon{% endif %} {{ site.title | upcase }}", ["sun moon"]),
        ("{% comment %}junk {{ x }}{% endcomment %}moon", ["moon"]),
        ('[sun]({{ site.url }}/junk) [moon]({{< ref "junk" >}})', ["sun moon"]),
        ("`{{ sun }}`\n\n```\n{% moon %}\nimport a from 'b'\n```", ["{{ sun }}", "{% moon %} import a from 'b'"]),
        ("import Tabs from '@theme/Tabs';\n\nimport duties rise", ["import duties rise"]),
    ],
)
def test_template_tags_are_removed_outside_code(source, expected):
    assert read_paragraphs("a.md", source) == expected


@pytest.mark.parametrize("name", ["a.mdx", "A.MDX"])
def test_mdx_javascript_is_removed(name):
    source = (
        "import {\n  Tabs,\n} from 'junk'\n\nexport const Junk = () => (\n  <div>\n\n  junk</div>\n)\n\n"
        "# Glacier {/* junk */}\n\n"
        "<Tabs values={[{label: 'a > junk'}]}\n  id=\"junk\">\n    <Title>[sun](junk)</Title>\n"
        '</Tabs>\n\n<p style={{a: "junk"}}>moon {props.junk} `{kept}`</p>\n\nWe\nexport wine\n\n```js\nimport a\n```\n'
    )
    assert read_paragraphs(name, source) == ["Glacier", "sun", "moon {kept}", "We export wine", "import a"]


@pytest.mark.parametrize(
    "code", ["```sh\nrustup\n```", "    rustup", "{% highlight sh %}\nrustup\n{% endhighlight %}", "<pre>rustup</pre>"]
)
@pytest.mark.parametrize("per", ["file", "line"])
def test_no_code_skips_code_blocks(code, per):
    source = f"Run `make`\n\n{code}\n"
    assert "rustup" in read_content("a.md", source, per=per).texts[-1]
    assert read_content("a.md", source, per=per, no_code=True).texts == ["Run make"]


@given(st.lists(st.sampled_from(["script", "style", "nav", "title", "svg", "template", "select", "footer", "main"])))
def test_text_after_any_mentioned_tags_is_kept(tags):
    text = " ".join(read_paragraphs("a.md", "".join(f"Use <{tag}> here\n\n" for tag in tags) + "moon"))
    assert (text.count("here"), text.endswith("moon")) == (len(tags), True)
