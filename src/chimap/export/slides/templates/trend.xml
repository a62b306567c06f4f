{% import "parts.xml" as parts %}
{% call parts.chart(palette, size, legend=true) %}
<c:layout/>
<c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>
{% for name, values, paint, symbol in lines %}
<c:ser>{{ parts.series(loop.index0, name) }}<c:spPr>{{ parts.line(paint, 3 if loop.first else 1.25) }}</c:spPr>
<c:marker><c:symbol val="{{ symbol }}"/><c:size val="{{ 8 if loop.first else 5 }}"/><c:spPr>{{ parts.fill(paint) }}<a:ln><a:noFill/></a:ln></c:spPr></c:marker>
{% if loop.first %}{{ parts.shares(values, palette.legible(paint), size + 2, "t", unlabelled) }}{% endif %}
<c:cat>{{ parts.texts(waves) }}</c:cat><c:val>{{ parts.numbers(values, "0%") }}</c:val><c:smooth val="0"/></c:ser>
{% endfor %}
<c:marker val="1"/><c:axId val="1"/><c:axId val="2"/></c:lineChart>
<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="minMax"/></c:scaling><c:delete val="0"/><c:axPos val="b"/>
<c:numFmt formatCode="General" sourceLinked="0"/>{{ parts.ticks("nextTo") }}<c:spPr>{{ parts.line(palette.ink, 0.75, 0.3) }}</c:spPr>
<c:crossAx val="2"/><c:crosses val="autoZero"/><c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/><c:noMultiLvlLbl val="1"/></c:catAx>
<c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/><c:max val="{{ top }}"/><c:min val="0"/></c:scaling><c:delete val="0"/><c:axPos val="l"/>
<c:majorGridlines><c:spPr>{{ parts.line(palette.ink, 0.5, 0.12) }}</c:spPr></c:majorGridlines>
<c:numFmt formatCode="{{ percent_format() }}" sourceLinked="0"/>{{ parts.ticks("nextTo") }}<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>
<c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/><c:majorUnit val="{{ step }}"/></c:valAx>
<c:spPr><a:noFill/></c:spPr>
{% endcall %}
