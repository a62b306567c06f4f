{% import "parts.xml" as parts %}
{% call parts.chart(palette, size) %}
{{ parts.inner(*inner) }}
<c:scatterChart><c:scatterStyle val="lineMarker"/><c:varyColors val="0"/>
{% for each in series %}
<c:ser>{{ parts.series(loop.index0, each.name) }}
{% if not each.symbol %}
<c:spPr>{{ parts.line(each.paint, each.size, each.opacity) }}</c:spPr><c:marker><c:symbol val="none"/></c:marker>
{% else %}
<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>
<c:marker><c:symbol val="{{ each.symbol }}"/><c:size val="{{ [each.size, 2] | max }}"/><c:spPr>
{% if each.hollow %}<a:noFill/>{{ parts.line(each.paint, 1.25) }}{% else %}{{ parts.fill(each.paint, each.opacity) }}<a:ln><a:noFill/></a:ln>{% endif %}
</c:spPr></c:marker>
{% endif %}
{% if each.labels %}
<c:dLbls>
{% for label in each.labels %}
<c:dLbl><c:idx val="{{ label.place }}"/>
{% if label.moved %}<c:layout><c:manualLayout><c:x val="{{ label.moved[0] }}"/><c:y val="{{ label.moved[1] }}"/></c:manualLayout></c:layout>{% endif %}
<c:tx><c:rich><a:bodyPr wrap="none" lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"><a:spAutoFit/></a:bodyPr><a:lstStyle/>
{% set look %}sz="{{ (10 * size) | int }}0" b="{{ label.label.bold | int }}" i="{{ label.label.italic | int }}"{% endset %}
{% for line in label.label.text.splitlines() %}
<a:p><a:pPr algn="{{ label.align }}"><a:defRPr {{ look }}>{{ parts.fill(label.paint) }}</a:defRPr></a:pPr><a:r><a:rPr {{ look }}>{{ parts.fill(label.paint) }}</a:rPr><a:t>{{ line }}</a:t></a:r></a:p>
{% endfor %}
</c:rich></c:tx><c:spPr>{% if label.is_veiled %}{{ parts.fill(palette.paper, 0.6) }}{% else %}<a:noFill/>{% endif %}<a:ln><a:noFill/></a:ln></c:spPr><c:dLblPos val="{{ label.side }}"/>{{ parts.shown(1) }}</c:dLbl>
{% endfor %}
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
<c:txPr><a:bodyPr wrap="none"/><a:lstStyle/><a:p><a:pPr><a:defRPr/></a:pPr><a:endParaRPr/></a:p></c:txPr>{{ parts.shown(0) }}
{# Lines that follow a label as it is dragged: [MS-ODRAWXML], from PowerPoint 2013. #}
<c:extLst><c:ext uri="{CE6537A1-D6FC-4f65-9D91-7224C49458BB}" xmlns:c15="http://schemas.microsoft.com/office/drawing/2012/chart">
<c15:showLeaderLines val="1"/><c15:leaderLines><c:spPr>{{ parts.line(each.paint, 0.5, 0.6) }}</c:spPr></c15:leaderLines>
</c:ext></c:extLst></c:dLbls>
{% endif %}
<c:xVal>{{ parts.numbers(each.x) }}</c:xVal><c:yVal>{{ parts.numbers(each.y) }}</c:yVal><c:smooth val="0"/></c:ser>
{% endfor %}
<c:axId val="1"/><c:axId val="2"/></c:scatterChart>
{% for low, high in limits %}
<c:valAx><c:axId val="{{ loop.index }}"/><c:scaling><c:orientation val="minMax"/><c:max val="{{ high }}"/><c:min val="{{ low }}"/></c:scaling><c:delete val="0"/><c:axPos val="{{ loop.cycle("b", "l") }}"/>
<c:numFmt formatCode="General" sourceLinked="0"/>{{ parts.ticks("none") }}<c:spPr>{{ parts.line(palette.ink, 0.5, 0.45) }}</c:spPr>
<c:crossAx val="{{ loop.revindex }}"/><c:crosses val="autoZero"/><c:crossBetween val="midCat"/></c:valAx>
{% endfor %}
<c:spPr><a:noFill/>{{ parts.line(palette.ink, 0.75, 0.25) }}</c:spPr>
{% endcall %}
