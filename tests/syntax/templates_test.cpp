#include "sample.hpp"

namespace hashline {
namespace {

TEST(Templates, KeepTheirTagsFromAnElementWithoutAnEndTag) {
  for (const auto& [opener, closer] : {std::pair{"{% for a in b %}", "{% endfor %}"},
                                       {"{%- cache a -%}", "{%- endcache -%}"},
                                       {"{{ range .A }}", "{{ end }}"},
                                       {"{{#each a}}", "{{/each}}"},
                                       {"<% a.each do |b| %>", "<% end %>"},
                                       {"<% for (a of b) { %>", "<% } %>"},
                                       {"<?php foreach ($a as $b): ?>", "<?php endforeach ?>"}}) {
    const Sample sample("a.html",
                        formatted("<ul>\n  {}\n  <li>a\n    b\n    {}\n</ul>\n", opener, closer));
    EXPECT_EQ(sample.block(1), "1-6") << opener;
    EXPECT_EQ(sample.block(2), "no") << opener;
    EXPECT_EQ(sample.block(3), "3-4") << opener;
  }
}

TEST(Templates, OfUnknownDialectsAreToldByIndentation) {
  expect_blocks("a.html", R"(
<ul>  @@ 1-5
  @for (a of b) {
    <li>a  @@ no
  }
</ul>
{if $a}
  <div class="a">  @@ no
{/if}
  </div>
)");
}

TEST(Templates, InHtml) {
  expect_blocks("a.html", R"(
{% block a %}  @@ no
<ul{% if a > b %} id="{{ c }}"{% endif %}>  @@ 2-9
  <li>{{ start }} to {{ end }}  @@ 3-4
    {% include "a.html" %}
  {% include "b.html" %}
  {# <li> #}
  <li>{% if a %}</li>  @@ no
  <li>b</li>{% endif %}  @@ no
</ul>
{% if a %}
<a href="b">  @@ no
{% endif %}
  <b>c</b>  @@ 13-13
{% if a %}
</a>
{% endif %}
<p>{% verbatim %}{% endblock %}{% endverbatim %}</p>  @@ 17-17
{% endblock %}
)");
}

TEST(Templates, MayOpenAnElementInEachBranch) {
  expect_blocks("a.html", R"(
<div>
<div>  @@ no
{% if a %}
<div class="a">  @@ no
{% else %}
<div class="b">  @@ no
{% endif %}
</div>
</div>
<p>c</p>  @@ 10-10
</div>
)");
}

TEST(Templates, InHelmCharts) {
  expect_blocks("a.yaml", R"(
{{- if .Values.a }}  @@ no
metadata:  @@ 2-10
  name: {{ include "a" . }}  @@ 3-3
  labels:  @@ 4-8
    {{- include "b" . | nindent 4 }}
  {{- with.Values.c }}
{{ toYaml . | indent 4 }}
  {{- end }}
    {{- include "d" . | nindent 2 }}
  {{ $key }}: "{{ `{{ end }}` }}"  @@ 10-10
{{- /* {{ end }}
*/}}
{{- if .Values.e }}
spec:  @@ 14-16
  env:  @@ no
  {{- toYaml .Values.f | nindent 2 }}
{{- else }}
other:  @@ no
{{- end }}
  list:  @@ 20-23
  {{- range .Values.g }}
  - {{ . }}  @@ 22-22
  {{- end }}
{{- end }}
)");
}

TEST(Templates, AreNotSeenInChanceMarks) {
  expect_blocks("a.yml", R"(
a: "{{"  @@ 1-1
b: "}}"  @@ 2-2
c: ${{ matrix.os }}  @@ 3-3
)");
  expect_blocks("a.py", R"(
def f():  @@ 1-2
    return "{% if a %}"
def g():  @@ 3-4
    return "{% endif %}"
)");
  expect_blocks("a.c", R"(
int a[][2] =  @@ 1-2
    {{-1, 2}};
)");
}

TEST(Templates, AreCodeInPhp) {
  expect_blocks("a.php", R"(
<?php foreach ($a as $b): ?>  @@ no, use 1-3
  <li><?= $b ?></li>  @@ no
<?php endforeach; ?>
<?php
function f() {  @@ 5-9
?>
<b>c</b>
<?php
}
?>
)");
}

TEST(Templates, AreNoPartOfTheDefinitionBelow) {
  for (const char* tag : {"{{ a }}", "{% include 'a' %}", "<%= a %>", "{{> a}}"}) {
    EXPECT_EQ(Sample("A.java", formatted("class A {{\n{}\nvoid f() {{\n}}\n}}\n", tag)).block(3),
              "3-4")
        << tag;
    EXPECT_EQ(Sample("a.c", formatted("int a;\n{}\nvoid f() {{\n}}\n", tag)).block(3), "3-4")
        << tag;
    EXPECT_EQ(Sample("a.css", formatted("a {{}}\n{}\nb {{\n}}\n", tag)).block(3), "3-4") << tag;
  }
}

TEST(Templates, InMarkdown) {
  expect_blocks("a.md", R"(
# One  @@ 1-3
text with `{% if a %}` in it
{% include a.md %}
{% unless b %}
# Two  @@ 5-9
{% raw %}
- a {% endunless %}  @@ 7-7
{% endraw %}
more
{% endunless %}
)");
}

TEST(Templates, InDataAndCode) {
  expect_blocks("a.toml", R"(
{% if a %}
[one]  @@ 2-3
a = {{ b }}  @@ 3-3
{% endif %}
[two]  @@ 5-8
{% if c %}
d = 1
{% endif %}
)");
  expect_blocks("a.json", R"(
{  @@ 1-7
  {% if a %}
  "a": [  @@ 3-5
    {{ b }}
  ],
  {% endif %}
}
)");
  expect_blocks("a.css", R"(
{% if a %}
b {  @@ 2-4
  color: {{ c }};  @@ 3-3
}
<% if d %>
e {  @@ 6-7
}
<% end %>
{% endif %}
)");
  expect_blocks("a.py", R"(
{% if a %}
def f():  @@ 2-3
    pass
{% endif %}
)");
  expect_blocks("a.js", R"(
{{#if a}}
function f() {  @@ no
{{/if}}
}
)");
}

TEST(Templates, AnIncludeDoesNotContinueAnItemOrAParagraph) {
  expect_blocks("a.md", R"(
# One  @@ 1-6
- a  @@ 2-2
{% include b.md %}

text  @@ 5-5
{{< figure src="c" >}}
# Two  @@ 7-7
)");
}

}  // namespace
}  // namespace hashline
