"""The function words of each language, by the part that they play.

The lists are conservative: a word that is often a noun, an adjective or a full verb is left out.
"""

from typing import NamedTuple


class Grammar(NamedTuple):
    """Lists of words separated by spaces. Their unaccented spellings are implied.

    Attributes
    ----------
    function_words
        Dropped. A negation reaches across them.
    clause_words
        Dropped. A negation stops at them.
    negations
        How each negation is shown, and the forms that express it.
    links
        The function words that may stand inside a phrase.
    weak_words
        Kept only when negated: "not enough".
    negates_backwards
        Whether a negation that ends a clause applies to the word before it.
    idioms
        Expressions, separated by commas, and the function word or negation whose part they play.
    elided
        The words that take an apostrophe before a vowel. Typists also write a space, or nothing.
    compounds
        Words, separated by commas, of which a part is a function word. They are written open, hyphenated or solid.
    """

    function_words: str = ""
    clause_words: str = ""
    negations: tuple[tuple[str, str], ...] = ()
    links: str = ""
    weak_words: str = ""
    negates_backwards: bool = False
    idioms: tuple[tuple[str, str], ...] = ()
    elided: str = ""
    compounds: str = ""


_CONTRACTED = "ain aren can couldn didn doesn don hadn hasn haven isn mustn needn shouldn wasn weren won wouldn"

GRAMMARS = {
    "en": Grammar(
        """a an the this that these those some any each every all both either another other others such same own
        i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
        it its itself they them their theirs themselves one ones something anything everything someone anyone everyone
        s ve ll re im ive youre theyre thats theres am is are was were be been being have has had having do does did
        doing done
        will would shall should can could may might must able get gets got getting
        about above across after against along among around as at before behind below between by down during for from
        in inside into near of off on onto out over per through throughout to too toward towards under up upon via vs
        with within here there now again already also always ever even just quite rather really so still very
        more most much many less least few lot lots bit sometimes often usually maybe perhaps almost somewhat
        especially actually else etc e.g i.e eg ie please yes
        particularly entirely completely totally fully exactly overly terribly sufficiently necessarily
        seem seems seemed feel feels felt""",
        """and or but because if unless although though while whereas since until than then however therefore thus yet
        instead only what whatever which who whom whose when whenever where why how whether""",
        (
            (
                "not",
                "not n't cannot unable non nor neither "
                + " ".join(f"{verb}'t {verb}t" for verb in _CONTRACTED.split()),
            ),
            ("no", "no"),
            ("never", "never hardly barely"),
            ("without", "without"),
        ),
        "of",
        "like enough",
        idioms=(("i m, i d", "i"), (", ".join(f"{verb} t" for verb in _CONTRACTED.split()), "not")),
        compounds="""check in, check out, log in, sign in, sign up, set up, follow up, pick up, start up, back up,
        top up, pop up, add on, add ons, plug in, plug ins, walk in, drop off, wake up, on line, off line, on board,
        on site, in person, in store, well being, over priced, over crowded, under staffed, under funded, non profit""",
    ),
    "es": Grammar(
        """el la los las lo un una unos unas uno al del este esta estos estas esto ese esa esos esas eso aquel aquella
        aquellos aquellas algún alguno alguna algunos algunas algo alguien cada cualquier todo toda todos todas otro
        otra otros otras mismo misma mismos mismas varios varias cierto cierta ciertos ciertas tal tales
        yo me mí mi mis tú tu tus te ti vos él ella ello ellos ellas le les se sí su sus nos nosotros nosotras nuestro
        nuestra nuestros nuestras os usted ustedes ser soy eres es somos son era eran fui fue fueron sea sean será
        sería serían sido siendo fuese estar estoy está estás estamos están estaba estaban estuvo estuve estuvieron esté
        estén estaría estuviera haber he has ha hemos han hay había habían hubo haya hayan habría hubiera
        tener tengo tienes tiene tenemos tienen tenía tenían tuve tuvo tenga tengan tendría tenido
        puedo puedes puede podemos pueden pude pudo podía pueda puedan podría podrían debe deben debería deberían
        hacer hago hace hacen hacerlo
        a ante con contra de desde durante en entre hacia hasta para por según sobre tras través respecto
        aquí ahí allí acá ahora ya aún todavía también además siempre muy más menos mucho mucha muchos muchas tan
        tanto tanta tantos tantas demasiado demasiada demasiados demasiadas bastante poca pocos pocas casi así
        vez veces quizá quizás realmente totalmente completamente especialmente suficientemente etc""",
        """y e o u pero sino porque pues aunque si que qué como cómo cuando cuándo donde dónde cual cuál cuales cuáles
        quien quién quienes cuyo cuya mientras entonces luego solo sólo solamente""",
        (("no", "no ni tampoco ningún ninguna"), ("nunca", "nunca jamás"), ("sin", "sin"), ("poco", "poco")),
        "de del",
        idioms=(
            ("un poco, poco a poco, hace poco", "muy"),
            ("para nada, es nada, era nada, está nada, estaba nada", "no"),
        ),
        compounds="bien estar, sobre precio, sobre carga, check in, check out, on line",
    ),
    "fr": Grammar(
        """le la les un une des du de au aux ce cet cette ces ça cela ceci celui celle ceux celles quelque quelques
        chaque tout toute tous toutes autre autres même mêmes certains certaines plusieurs je me moi tu te toi il elle
        ils elles on nous vous se soi lui leur leurs eux y en mon ma mes ton ta tes son sa ses notre nos votre vos
        être suis es est sommes êtes sont étais était étaient sera serait seraient soit soient avoir ai as a avons avez
        ont avais avait avaient eu aura aurait ait peut peux peuvent pu pourrait doit doivent devrait faut faudrait
        à après avant avec chez contre dans depuis entre par parmi pendant pour selon sous sur vers ici là déjà encore
        aussi toujours très trop plus moins beaucoup tant tellement vraiment parfois souvent oui etc
        particulièrement complètement totalement suffisamment""",
        """et ou mais donc car parce si que qui quoi dont où quand comme comment pourquoi lorsque puisque puis alors
        quel quelle quels quelles seulement""",
        (("pas", "pas ne n' ni non aucun aucune"), ("jamais", "jamais"), ("sans", "sans"), ("peu", "peu")),
        "de d' du à",
        "assez été",
        negates_backwards=True,
        idioms=(("un peu, petit peu, quelque peu, à peu près, peu à peu", "très"),),
        elided="c d j l m n s t qu jusqu lorsqu puisqu quelqu",
        compounds="""bien être, mal être, savoir être, rendez vous, sans abri, sans abris, après midi, après vente,
        sous titres, sous effectif, check in, check out""",
    ),
    "de": Grammar(
        """der die das den dem des ein eine einen einem einer eines dieser diese dieses diesen diesem dies jeder jede
        jedes jeden jedem alle allen aller alles andere anderen anderer einige manche etwas ich mich mir du dich dir er
        ihn ihm sie es wir uns ihr euch ihnen man sich mein meine meinen meinem meiner dein deine seine seinen seinem
        seiner ihre ihren ihrem ihrer unser unsere unseren unserem sein bin bist ist sind war waren wäre wären gewesen
        haben habe hat hatte hatten hätte werden wird wurde wurden würde würden worden kann können konnte könnte muss
        müssen musste soll sollen sollte sollten gibt gab ab an am ans auf aus bei beim bis durch für gegen hinter in im
        ins mit nach neben seit über um unter von vom vor während wegen zu zum zur zwischen da dabei dafür dazu hier
        dort jetzt auch noch immer sehr mehr viel viele vielen weniger so ganz doch ja mal oft manchmal wirklich
        besonders allzu gerade gar überhaupt völlig usw etc z.b bzw""",
        "und oder aber sondern denn weil dass ob wenn als wie was wer wo wann warum obwohl damit dann also nur schon",
        (
            ("nicht", "nicht weder"),
            ("kein", "kein keine keinen keinem keiner"),
            ("nie", "nie niemals"),
            ("ohne", "ohne"),
        ),
        weak_words="genug",
        negates_backwards=True,
        idioms=(("gibt s, gibts, war s, wars", "es"),),
        compounds="check in, check out, on line",
    ),
    "it": Grammar(
        """il lo la i gli le un uno una di del dello della dei degli delle a ad al allo alla ai agli alle da dal dallo
        dalla dai dagli dalle in nel nello nella nei negli nelle su sul sullo sulla sui sugli sulle con per tra fra
        durante dopo verso questo questa questi queste quello quella quelli quelle quel ogni qualche alcuni alcune
        tutto tutta tutti tutte altro altra altri altre stesso stessa qualcosa io mi me tu ti te lui lei noi ci voi vi
        loro si ne mio mia miei mie tuo tua suo sua suoi sue nostro nostra nostri nostre vostro vostra essere sono sei è
        siamo siete ero era erano sarà sarebbe sia siano fosse avere ho hai ha abbiamo avete hanno avevo aveva avevano
        avuto può posso possono potrebbe deve devono dovrebbe dovrebbero qui qua lì là già ancora anche sempre molto
        molta molti molte troppo troppa troppi troppe più meno po tanto così spesso davvero sì ecc etc
        affatto particolarmente completamente""",
        "e ed o oppure ma però perché se che chi cui come quando dove quale quali mentre quindi poi solo soltanto",
        (("non", "non né no nessun nessuna"), ("mai", "mai"), ("senza", "senza"), ("poco", "poco")),
        "di d' del della da",
        "abbastanza",
        idioms=(("un poco", "molto"), ("per niente, per nulla", "non")),
        elided="c d l m n s t un all dall dell nell sull quell quest anch",
        compounds="ben essere, check in, check out, on line",
    ),
    "pt": Grammar(
        """o a os as um uma uns umas de do da dos das em no na nos nas num numa ao aos à às por pelo pela pelos pelas
        para pra com entre sobre até desde durante após contra este esta estes estas isto esse essa esses essas isso
        aquele aquela aquilo deste desta desse dessa neste nesta nesse nessa cada algum alguma alguns algumas algo todo
        toda todos todas tudo outro outra outros outras mesmo mesma eu me mim tu te ele ela eles elas nós você vocês se
        lhe lhes dele dela meu minha meus minhas seu sua seus suas nosso nossa nossos nossas ser sou é somos são era
        eram foi foram seja seria sido estar estou está estamos estão estava estavam esteve ter tenho tem têm temos
        tinha tinham teve há havia houve pode podem posso poderia deve devem deveria deveriam aqui ali lá já ainda
        também sempre muito muita muitos muitas mais menos tão tanto demasiado bastante assim vezes sim etc""",
        "e ou mas porém porque pois embora que quem qual quais como quando onde enquanto então só apenas",
        (("não", "não nem nenhum nenhuma"), ("nunca", "nunca jamais"), ("sem", "sem"), ("pouco", "pouco")),
        "de do da",
        idioms=(("um pouco, há pouco", "muito"), ("é nada, era nada, está nada, estava nada", "não")),
        elided="d",
        compounds="bem estar, mal estar, sem abrigo, sem teto, check in, check out, on line",
    ),
    "nl": Grammar(
        """s t n mn zn de het een deze die dit elk elke ieder iedere alle alles andere sommige iets ik me mij mijn jij
        je jouw u uw
        hij hem zij ze haar wij we ons onze jullie hun hen men zich er zijn ben bent is was waren geweest hebben heb
        hebt heeft had hadden gehad worden wordt werd werden kan kun kunt kunnen kon konden moet moeten moest zal zullen
        zou zouden mag mogen aan achter bij binnen boven door in met na naar naast om onder op over per sinds te tegen
        tijdens tot tussen uit van vanaf voor hier daar nu al nog ook altijd heel erg zeer veel meer minder zo wel toch
        soms vaak echt even helemaal bijzonder ja enz etc""",
        "en of maar want omdat dat als dan dus hoewel terwijl toen wat wie waar wanneer waarom hoe welke alleen",
        (("niet", "niet noch"), ("geen", "geen"), ("nooit", "nooit"), ("zonder", "zonder")),
        weak_words="genoeg",
        negates_backwards=True,
        idioms=(("m n, z n, m 'n, z 'n", "mijn"),),
        compounds="check in, check out, on line",
    ),
    "da": Grammar(
        """en et den det de denne dette disse hver alle alt anden andet andre nogen noget nogle samme selv jeg mig min
        mit mine du dig din dit dine han ham hans hun hende hendes vi os vores i jer jeres dem deres man sig sin sit
        sine der er var være været har havde have haft bliver blev blive blevet kan kunne skal skulle vil ville må
        måtte bør får fik af efter for fra før hos med mellem mod om op over på til ud under ved her nu jo også altid
        meget mange mere mest lidt så helt bare ofte stadig ja fx osv""",
        "og eller men fordi at som hvis når da end mens selvom derfor hvad hvem hvor hvordan hvorfor hvilke kun",
        (("ikke", "ikke hverken"), ("ingen", "ingen intet"), ("aldrig", "aldrig"), ("uden", "uden")),
        weak_words="nok",
        negates_backwards=True,
    ),
    "nb": Grammar(
        """en ei et den det de denne dette disse hver alle alt annen annet andre noen noe samme selv jeg meg min mitt
        mine du deg din ditt dine han ham hans hun henne hennes vi oss vårt våre dere dem deres man seg sin sitt sine
        der å er var være vært har hadde ha hatt blir ble bli blitt kan kunne skal skulle vil ville må måtte bør får
        fikk av etter for fra før hos i med mellom mot om opp over på til ut under ved her nå jo også alltid veldig mye
        mange mer mest litt så helt ofte fortsatt ja osv""",
        "og eller men fordi at som hvis når da enn mens derfor hva hvem hvor hvordan hvorfor hvilke bare kun",
        (("ikke", "ikke verken"), ("ingen", "ingen"), ("aldri", "aldri"), ("uten", "uten")),
        weak_words="nok",
        negates_backwards=True,
    ),
    "sv": Grammar(
        """en ett den det de denna detta dessa varje alla allt annan annat andra någon något några samma själv jag mig
        min mitt mina du dig din ditt dina han honom hans hon henne hennes vi oss vårt våra ni er dem deras man sig sin
        sitt sina är var vara varit har hade ha haft blir blev bli blivit kan kunde ska skulle vill måste bör får fick
        finns av efter för från före hos i med mellan mot om upp över på till ut under vid här där nu ju också alltid
        väldigt mycket många mer mest lite så helt ofta ja osv""",
        "och eller men eftersom att som när då än medan därför vad vem hur varför vilka bara endast",
        (("inte", "inte ej varken"), ("ingen", "ingen inget inga"), ("aldrig", "aldrig"), ("utan", "utan")),
        weak_words="tillräckligt",
        negates_backwards=True,
    ),
    "ru": Grammar(
        """я меня мне мной мы нас нам нами ты тебя тебе вы вас вам он его ему им она её ей они их ими него нему нём неё
        ней них ним себя себе мой моя моё мои моей моих наш наша наше наши нашей наших нашего ваш ваша ваши свой своя
        своё свои свою своей своих своего этот эта это эти эту этого этой этом этих тот та то те того той том тех такой
        такая такое такие весь вся всё все всех всем всего сам сама сами быть был была было были будет будут есть может
        могут можно надо нужно в во на с со к ко по о об от до из за для при у над под про через после перед между бы же
        ли вот там тут здесь так уже ещё очень более тоже также всегда просто сейчас да ну""",
        """и или а но что чтобы если когда как где кто почему потому поэтому хотя чем только даже который которая
        которое которые которых какой какая какие""",
        (("не", "не ни"), ("нет", "нет"), ("никогда", "никогда"), ("без", "без")),
        weak_words="достаточно",
    ),
    "zh": Grammar(
        """的 了 着 著 过 過 是 在 有 我 你 您 他 她 它 我们 我們 你们 你們 他们 他們 自己
        我的 你的 他的 这 這 那 这个 這個 那个 那個 这些 這些 那些 这样 這樣 一个 一個 一些 个 個 之 其
        也 都 就 还 還 又 再 很 太 更 最 非常 比较 比較 会 會 能 要 可以 可能 应该 應該
        已经 已經 就是 也是 都是 把 被 给 給 对 對 从 從 到 向 为 為 于 於 以 让 讓
        得 地 等 吗 嗎 呢 吧 啊""",
        "和 与 與 及 或 或者 但 但是 而 而且 并 並 并且 並且 因为 因為 所以 如果 虽然 雖然 然后 然後 什么 什麼 只",
        (("不", "不 不是 不会 不會 不能 不太"), ("没有", "没 没有"), ("沒有", "沒 沒有")),
    ),
    "ja": Grammar(
        """の に は を が と で も へ や か な ね よ わ て た だ し ん ま れ さ せ い う る ら り っ お ご たり など
        から まで より ので のに のが のは のも には では にも とは として について という って です でし
        ます まし ませ した して する され られ れる いる いた いて ある あり あっ なる なり なっ でき できる
        でした だっ かっ かった てい てる たい たく しょう よう そう こと もの ため ところ これ それ あれ この その あの
        ここ そこ どこ 私 僕 自分 的 等 方 とても もう もっと 少し まだ すごく 特に 思う 思い 思っ""",
        "しかし でも けど けれど ただ そして また ですが",
    ),
    "th": Grammar(
        """การ ความ ให้ ที่ ของ ใน มี เป็น คือ ได้ จะ ก็ กับ ไป มา ว่า นี้ นั้น ๆ อยู่ แล้ว ด้วย จาก เพื่อ โดย ถึง ต่อ แบบ
        มาก กว่า ยัง ต้อง ควร อยาก กัน เรา ผม ฉัน เขา มัน ครับ ค่ะ คะ นะ อย่าง เลย ทุก บาง""",
        "และ หรือ แต่ เพราะ ถ้า ซึ่ง เมื่อ",
        (("ไม่", "ไม่"),),
    ),
    "ca": Grammar(
        """el la els les lo un una uns unes al als del dels pel pels aquest aquesta aquests aquestes això aquell aquella
        aquells aquelles allò cada algun alguna alguns algunes tot tota tots totes altre altra altres mateix mateixa jo
        em me mi tu et te ell ella ells elles nosaltres vosaltres ens us es se li hi ho en ne meu meva meus meves teu
        teva seu seva seus seves nostre nostra nostres ser sóc ets és som són era eren sigui seria estar estic està
        estan estava estaven haver he has ha hem heu han havia havien hauria haurien vaig va vam van tenir tinc té tenim
        tenen tenia puc pot poden podria cal caldria a amb de des durant entre fins per sobre sota contra aquí allà ara
        ja encara també sempre molt molta molts moltes massa més menys gens tan tant gaire així vegades sí pas etc""",
        "i o però sinó perquè doncs si que què qui qual quals quin quina com quan on mentre només",
        (("no", "no ni tampoc"), ("mai", "mai"), ("sense", "sense"), ("poc", "poc")),
        "de d' del",
        "prou",
        idioms=(("un poc, poc a poc, fa poc", "molt"),),
        elided="d l m n s t",
        compounds="ben estar, mal estar, check in, check out, on line",
    ),
    "fi": Grammar(
        """minä mä minun mun minua minulla mulla minulle sinä sinun sinua sinulla hän hänen me meidän meillä meille te
        teidän he heidän se sen sitä siitä siinä siihen sillä ne niiden niitä tämä tämän tätä tässä tästä nämä näitä tuo
        kaikki jokin joku jotain joitain muu muut muita muuta oma oman itse sama olla on ovat olen olet olemme oli
        olivat ollut olleet olisi ole voi voin voisi voida pitää pitäisi täytyy kanssa mukaan jälkeen ennen kautta
        lisäksi yli alle noin täällä siellä nyt jo vielä myös aina usein hyvin erittäin tosi todella aika melko liian
        paljon enemmän vähemmän niin ihan ehkä kyllä esim jne yms""",
        """ja tai vai sekä eli mutta vaan että jos kun koska vaikka kuin joten siksi vain mikä mitä mistä missä kuka
        miksi miten kuinka joka jonka jota jossa josta jotka""",
        (("ei", "ei en emme ette eivät eikä enkä"), ("ilman", "ilman")),
        weak_words="tarpeeksi riittävästi",
    ),
    "pl": Grammar(
        """ja mnie mi mną my nas nam ty ciebie ci wy on ona ono oni one go jego jej ich im je się sobie siebie mój moja
        moje mojej moim nasz nasza nasze swój swoje swoich ten ta to te tego tej tym tych taki taka takie każdy wszystko
        wszystkie wszyscy coś jakiś inne innych sam być jest są jestem był była było były będzie by mieć mam ma mają
        można może mogę trzeba powinien powinna powinno w we na z ze do od o po za przy dla przez przed pod nad u tu tam
        tutaj teraz już jeszcze też także również zawsze często bardzo bardziej zbyt więcej mniej dużo tak raczej np
        itp""",
        """i a oraz lub albo czy ale lecz jednak że żeby aby bo ponieważ gdyż jeśli jeżeli gdy kiedy więc dlatego niż
        jak co kto gdzie dlaczego który która które których tylko""",
        (("nie", "nie ani"), ("nigdy", "nigdy"), ("bez", "bez")),
        weak_words="wystarczająco",
    ),
    "cs": Grammar(
        """já mě mne mi mně my nás nám vy vás vám on ona ono oni ho jeho její jejich jim je se si sebe můj moje naše
        svůj své svou ten ta to ty toho tom tím těch tento tato toto takový každý vše všechno všichni něco nějaký jiné
        být jsem jsi jsme jste jsou byl byla bylo byly bude by bych mít mám má mají měl měla mělo může můžu musí v ve na
        s z ze do od o po za při pro před pod nad u k ke mezi tu tam tady zde teď už již ještě také taky vždy často
        velmi moc příliš více víc méně hodně tak asi spíše ano např atd""",
        """a i nebo či ale však že aby protože pokud když kdyby proto než jak jako co kdo kde kdy proč který která které
        jen pouze""",
        (("ne", "ne není nejsou nejsem ani"), ("nikdy", "nikdy"), ("bez", "bez")),
        weak_words="dost",
    ),
    "hu": Grammar(
        """a az egy ez ezt azt ezek azok ennek annak ilyen olyan minden mindenki valami más másik én te ő mi ti ők engem
        nekem neki nekünk magam maga van vannak vagyok volt voltak lesz lenne legyen lehet kell kellene meg el ki be fel
        le át után előtt között miatt szerint alatt itt ott most már még is mindig gyakran nagyon túl több kevesebb sok
        így úgy inkább talán igen pl stb""",
        """és vagy de hanem illetve hogy mert mivel ha amikor bár ezért mint pedig csak ami amit amely aki ahol mit
        miért hogyan""",
        (("nem", "nem ne sem se"), ("nincs", "nincs nincsen nincsenek"), ("soha", "soha")),
        weak_words="elég",
    ),
    "tr": Grammar(
        """bir bu şu o bunu bunun buna bunlar onu onun ona onlar ben beni benim bana biz bizim bize sen siz kendi her
        hep bütün tüm bazı diğer başka şey olan olarak olması olmalı olduğu olduğunu olur olsun olabilir var için ile
        gibi kadar göre sonra önce de da mi mı mu mü burada şimdi artık bile çok daha en biraz oldukça böyle öyle belki
        evet vb vs""",
        "ve veya ya yada hem ama fakat ancak çünkü eğer ise ki yani diye sadece ne neden nasıl kim hangi",
        (("değil", "değil değilim değildir"), ("yok", "yok")),
        negates_backwards=True,
    ),
    "id": Grammar(
        """saya aku kami kita anda kamu dia ia mereka nya ini itu tersebut para setiap semua beberapa suatu sebuah lain
        sendiri adalah ialah merupakan ada akan sudah telah sedang masih bisa dapat harus perlu di ke dari pada kepada
        dalam untuk bagi dengan oleh tentang terhadap sebagai secara seperti sini sana juga lagi selalu sering sangat
        sekali terlalu lebih paling banyak agak mungkin ya yg dgn utk dll""",
        """dan atau serta tetapi tapi namun karena sebab jika kalau ketika agar supaya sehingga maka jadi bahwa yang apa
        siapa mengapa bagaimana hanya saja""",
        (("tidak", "tidak tak tdk gak nggak bukan"), ("belum", "belum"), ("kurang", "kurang"), ("tanpa", "tanpa")),
        weak_words="cukup",
    ),
    "ro": Grammar(
        """un o unui unei niște al a ai ale cel cea cei cele acest această acești aceste asta acesta aceasta fiecare tot
        toate toți alt alte ceva eu mă îmi mi meu mea mei mele noi ne nostru noastră tu voi el ea ei ele lui lor îl îi
        le se își său sa fi fie este e sunt era fost am are au avea ar va vor poate pot trebuie să de la în din pe cu
        pentru prin despre după până între spre aici acolo acum deja încă mereu foarte prea mai mult multe mulți așa da
        etc""",
        "și şi sau ori dar iar însă că deoarece fiindcă dacă când deci decât ca care ce cine unde cum doar numai",
        (("nu", "nu nici"), ("niciodată", "niciodată"), ("fără", "fără")),
        "de",
        "destul suficient",
    ),
    "el": Grammar(
        """ο η το οι τα του της των τον την τη τους τις ένας μια μία ένα αυτός αυτή αυτό αυτοί αυτά κάθε όλα όλοι κάτι
        κάποια άλλο άλλα εγώ εμείς μου σου μας σας είναι είμαι ήταν έχω έχει έχουν είχε μπορεί μπορώ πρέπει θα να σε στο
        στη στην στον στα στις στους από με για προς μετά πριν κατά εδώ εκεί τώρα ήδη ακόμα επίσης πάντα συχνά πολύ πιο
        έτσι ίσως ναι κλπ""",
        "και κι ή αλλά όμως ότι πως που γιατί επειδή διότι αν όταν ώστε όπως ως τι ποιος οποία οποίο μόνο",
        (("δεν", "δεν δε μην μη όχι ούτε"), ("ποτέ", "ποτέ"), ("χωρίς", "χωρίς")),
        weak_words="αρκετά",
    ),
    "uk": Grammar(
        """я мене мені ми нас нам ти ви вас вам він його йому вона її їй вони їх їм них себе собі мій моя моє мої наш
        наша наше наші свій свою свої своїх цей ця це ці цього цієї цьому цих той те ті такий така таке такі весь вся
        все всі всіх бути є був була було були буде може можна треба потрібно в у на з із зі до по про від за для при
        над під через після б би же ось там тут так вже ще дуже більш більше теж також завжди просто зараз""",
        "і й та або чи а але що щоб якщо коли як де хто чому бо тому хоча ніж тільки лише навіть який яка яке які",
        (("не", "не ні"), ("немає", "немає нема"), ("ніколи", "ніколи"), ("без", "без")),
        weak_words="достатньо",
    ),
}
