{% import "parts.xml" as parts %}
{% call parts.chart(palette, size) %}
{{ parts.inner(indent, 0.005, 0.995 - indent, 0.99) }}
<c:barChart><c:barDir val="bar"/><c:grouping val="clustered"/><c:varyColors val="0"/>
<c:ser>{{ parts.series(0, name) }}<c:spPr>{{ parts.fill(paints[0]) }}</c:spPr><c:invertIfNegative val="0"/>
{% for paint in paints %}{% if paint != paints[0] %}
<c:dPt><c:idx val="{{ loop.index0 }}"/><c:invertIfNegative val="0"/><c:bubble3D val="0"/><c:spPr>{{ parts.fill(paint) }}</c:spPr></c:dPt>
{% endif %}{% endfor %}
{{ parts.shares(values, palette.ink, size * (1.5 if paints | length <= 4 else 1), "outEnd") }}
<c:cat>{{ parts.texts(categories) }}</c:cat><c:val>{{ parts.numbers(values, "0%") }}</c:val></c:ser>
<c:gapWidth val="50"/><c:axId val="1"/><c:axId val="2"/></c:barChart>
<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="maxMin"/></c:scaling><c:delete val="0"/><c:axPos val="l"/>
<c:numFmt formatCode="General" sourceLinked="0"/>{{ parts.ticks("nextTo") }}<c:spPr>{{ parts.line(palette.ink, 0.75, 0.3) }}</c:spPr>{{ parts.font(palette.ink, size) }}
<c:crossAx val="2"/><c:crosses val="autoZero"/><c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/><c:tickLblSkip val="1"/><c:noMultiLvlLbl val="1"/></c:catAx>
<c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/><c:max val="{{ top }}"/><c:min val="0"/></c:scaling><c:delete val="1"/><c:axPos val="t"/>
<c:numFmt formatCode="{{ percent_format() }}" sourceLinked="0"/>{{ parts.ticks("nextTo") }}<c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/></c:valAx>
<c:spPr><a:noFill/></c:spPr>
{% endcall %}
