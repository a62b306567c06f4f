{% macro fill(paint, opacity=1) -%}
{% set tag = "schemeClr" if paint.name else "srgbClr" %}
<a:solidFill><a:{{ tag }} val="{{ paint.name or paint.colour[1:] | upper }}">
{%- if paint.brightness %}<a:lumMod val="{{ (100000 * (1 - paint.brightness | abs)) | round | int }}"/>{% endif %}
{%- if paint.brightness > 0 %}<a:lumOff val="{{ (100000 * paint.brightness) | round | int }}"/>{% endif %}
{%- if opacity < 1 %}<a:alpha val="{{ (100000 * opacity) | round | int }}"/>{% endif -%}
</a:{{ tag }}></a:solidFill>
{%- endmacro %}

{% macro line(paint, points, opacity=1) -%}
<a:ln w="{{ (12700 * points) | round | int }}" cap="rnd">{{ fill(paint, opacity) }}<a:round/></a:ln>
{%- endmacro %}

{% macro font(paint, size, bold=false, level=true) -%}
{# With no stated angle, LibreOffice skips the labels of an axis that it finds too close. #}
<c:txPr><a:bodyPr{% if level %} rot="0" vert="horz"{% endif %}/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="{{ (10 * size) | int }}0" b="{{ bold | int }}">{{ fill(paint) }}</a:defRPr></a:pPr><a:endParaRPr/></a:p></c:txPr>
{%- endmacro %}

{% macro texts(cells) -%}
<c:strRef><c:f>{{ cells.reference }}</c:f><c:strCache><c:ptCount val="{{ cells.values | length }}"/>
{% for text in cells.values %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ text }}</c:v></c:pt>{% endfor %}
</c:strCache></c:strRef>
{%- endmacro %}

{% macro numbers(cells, form="General") -%}
<c:numRef><c:f>{{ cells.reference }}</c:f><c:numCache><c:formatCode>{{ form }}</c:formatCode><c:ptCount val="{{ cells.values | length }}"/>
{% for value in cells.values %}{% if value is finite %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ value }}</c:v></c:pt>{% endif %}{% endfor %}
</c:numCache></c:numRef>
{%- endmacro %}

{% macro series(place, name) -%}
<c:idx val="{{ place }}"/><c:order val="{{ place }}"/><c:tx>{{ texts(name) }}</c:tx>
{%- endmacro %}

{# Each of these is true where it is left out. #}
{% macro shown(value) -%}
<c:showLegendKey val="0"/><c:showVal val="{{ value }}"/><c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>
{%- endmacro %}

{# A share that would round to 0% or 100% is spelled as in the report. #}
{% macro shares(cells, paint, size, position, left_out=()) -%}
{% set look %}<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>{{ font(paint, size, true) }}<c:dLblPos val="{{ position }}"/>{{ shown(1) }}{% endset %}
<c:dLbls>
{% for value in cells.values %}
{% if loop.index0 in left_out %}
<c:dLbl><c:idx val="{{ loop.index0 }}"/><c:delete val="1"/></c:dLbl>
{% elif value is finite and not percent(value)[0].isdigit() %}
<c:dLbl><c:idx val="{{ loop.index0 }}"/><c:numFmt formatCode="[&lt;0.005]&quot;{{ percent(0.001) }}&quot;;[&gt;=0.995]&quot;{{ percent(0.999) }}&quot;;{{ percent_format() }}" sourceLinked="0"/>{{ look }}</c:dLbl>
{% endif %}
{% endfor %}
<c:numFmt formatCode="{{ percent_format() }}" sourceLinked="0"/>{{ look }}</c:dLbls>
{%- endmacro %}

{% macro inner(x, y, width, height) -%}
<c:layout><c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/><c:x val="{{ x }}"/><c:y val="{{ y }}"/><c:w val="{{ width }}"/><c:h val="{{ height }}"/></c:manualLayout></c:layout>
{%- endmacro %}

{% macro ticks(labels) -%}
<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="{{ labels }}"/>
{%- endmacro %}

{% macro chart(palette, size, legend=false) -%}
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<c:date1904 val="0"/><c:roundedCorners val="0"/>
<c:chart><c:autoTitleDeleted val="1"/><c:plotArea>{{ caller() }}</c:plotArea>
{% if legend %}<c:legend><c:legendPos val="t"/><c:overlay val="0"/></c:legend>{% endif %}
<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart>
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>{{ font(palette.ink, size, level=false) }}
</c:chartSpace>
{%- endmacro %}
