import pytest

from hamwise_trainer.reading import Link, read_message


def read(html):
    return read_message(b"Content-Type: text/html; charset=utf-8\n\n" + html.encode())


@pytest.mark.parametrize(
    "hidden",
    [
        '<div style="DISPLAY : None"><b style="display:block">secret</b></div>',
        '<div style="display:/**/none !important; display:block">secret</div>',
        '<div style="visibility:hidden">secret</div>',
        '<div style="opacity:.01">secret</div>',
        '<div style="font-size:0">secret</div>',
        '<div style="font:bold 1px/1px Arial">secret</div>',
        '<div style="font-size:40%"><b style="font-size:.4em">secret</b></div>',
        '<font color="#FFFFFE">secret</font>',
        '<div style="color:transparent">secret</div>',
        '<div style="color:rgba(0, 0, 0, 0)">secret</div>',
        '<table bgcolor="navy"><tr><td style="color:rgb(0,0,128)">secret</table>',
        '<div style="position:absolute;left:-9999px">secret</div>',
        '<div style="text-indent:-100em">secret</div>',
        '<div style="max-height:0;overflow:hidden">secret</div>',
        "<div hidden>secret</div>",
        '<style><!-- p, .a {display:none} --></style><div class="b a">secret</div>',
        '<style>@media print {b {color:red}} div#x {font-size:0}</style><div id="x">secret</div>',
    ],
)
def test_hidden_text_is_left_out_and_counted(hidden):
    message = read(f"<div>shown</div>{hidden}")
    assert (message.body, message.hidden_characters) == ("shown", 6)


@pytest.mark.parametrize(
    "html",
    [
        '<div style="font-size:0"> <div style="font-size:14px">shown</div> </div>',
        '<div style="font-size:0"><font size="2">shown</font></div>',
        '<style>.wrap p {font-size:14px}</style><div class="wrap" style="font-size:0"><p>shown</p></div>',
        '<div style="visibility:hidden"><b style="visibility:visible">shown</b></div>',
        '<div style="background:#123"><b style="color:white">shown</b></div>',
        '<div style="background:#fff url(x.png);color:#fff">shown</div>',
        '<table background="x.png"><tr><td style="color:#fff">shown</table>',
        '<body bgcolor="black" text="white">shown',
        '<font color="white"><a href="http://example.org">shown</a></font>',
        '<style>.button {background:teal}</style><b class="button" style="color:#fff">shown</b>',
        '<style>@media (max-width:400px) {.wide {display:none}}</style><p class="wide">shown</p>',
        '<style>p {display:none}</style><p style="display:block">shown</p>',
        '<p style="color:#999;font-size:8px;height:0">shown</p>',
        "<title>Title</title><script>code()</script><!-- note -->shown",
        "s<b>h</b><!-- x -->o<span style='font-size:0'> </span>w&#8203;<x-y>n</x-y>",
    ],
)
def test_text_that_a_person_sees_is_kept(html):
    message = read(html)
    assert (message.body, message.hidden_characters) == ("shown", 0)


def test_white_letters_between_words_are_spaces():
    assert read("buy<font color=white>x</font>now").body == "buy now"


def test_layout():
    html = """<h1>Big  &amp;\n bold</h1> <div><div>one<br>two</div></div>
        <table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table><pre>x\ny</pre>end&nbsp;&zwnj;&nbsp;!"""
    assert read(html).body == "Big & bold\n\none\ntwo\na b\nc\n\nx\ny\n\nend !"


def test_links_images_and_tags():
    message = read(
        '<a href=" http://thief.example/?a=1&amp;b "><b>https://bank.example</b></a> or http://bare.example'
        '<a href="http://shop.example"><img src="x"></a><a hidden href="http://good.example"></a>'
    )
    assert message.links == (
        Link("http://thief.example/?a=1&b", "https://bank.example"),
        Link("http://shop.example", ""),
        Link("http://bare.example", ""),
    )
    assert (message.images, message.html_tags) == (1, 6)


def test_the_page_may_name_its_own_charset():
    raw = "Content-Type: text/html\n\n<meta charset=windows-1251>Привет".encode("cp1251")
    assert read_message(raw).body == "Привет"


def test_a_long_page_is_read_up_to_the_limit():
    assert read("<p>word</p>" * 30_000).body.startswith("word\n\nword")
