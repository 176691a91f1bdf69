"""Words of German, Spanish, French and Portuguese that no title should hold.

They are spoken filler, greetings, pronouns, adverbs, and the forms of the commonest verbs. English has its list in
`segue.text.stop_words`.
"""

_WORDS = {
    "de": """
        äh ähm öh öhm hm hmm mhm ach aha oh naja na tja ja nein nee ne gell okay hallo tschüss danke bitte willkommen
        halt irgendwie irgendwas irgendwo irgendwann irgendein irgendeine irgendwelche irgendwelchen eigentlich quasi
        irgendeiner irgendeinem irgendeinen irgendwer irgendjemand heutige heutigen ähnlich ähnliche ähnlichen
        sozusagen eben einfach natürlich wirklich genau also mal doch wohl eh etwa ziemlich total echt voll super cool
        bisschen vielleicht wahrscheinlich tatsächlich übrigens überhaupt jedenfalls sowieso letztendlich letztlich
        schlussendlich grundsätzlich prinzipiell praktisch relativ definitiv absolut klar sicher sicherlich gerne gern
        ganz ganze ganzen ganzer ganzes gar gut recht richtig eher fast kaum sogar zwar zumindest leider bestimmt
        jetzt dann da dort hier heute gestern immer nie oft manchmal wieder gerade grad gleich bald vorher nachher
        mittlerweile inzwischen damals erst erstmal einmal nochmal bereits bisher zuerst kurz weiter hin her raus rein
        dabei dadurch dafür dagegen daher damit danach daran darauf daraus darin darüber darum davon davor dazu drauf
        dran drin deshalb deswegen trotzdem außerdem allerdings sondern denn weil ob obwohl bevor nachdem während
        beziehungsweise bzw so um an am ans ins beim bis durch gegen ohne seit über unter vor zwischen wegen ab
        du dich dir mich mir ihr euch uns ihn ihm ihnen man selbst selber jemand niemand nichts etwas sowas alles alle
        allem allen aller jede jeder jeden jedem jedes kein keine keinen keinem keiner viel viele vielen mehr wenig
        weniger paar andere anderen anderer anderes anders solche solchen manche einige beide beiden diesen diesem dies
        mein meine meinen meinem meiner dein deine deinen deinem deiner seinen seinem seiner ihren ihrem ihrer unser
        unsere unseren unserem unserer euer eure euren
        eurer eurem meiste meisten was wer wen wem wo wann warum wieso welche welcher welchen
        welches welchem bin bist seid warst wäre wären gewesen habe hab hast habt hattest hatten hätte hätten gehabt
        werde wirst werdet würde würdest würden worden kannst könnt konnte konnten könnte könnten muss musst müssen
        musste müsste soll sollst sollen sollte sollten will willst wollen wollte möchte möchten darf mag
        mache machst macht machen gemacht sage sag sagst sagt sagen gesagt gibt gibt's gab geben geht geht's gehen
        ging kommt kommen kam heißt weiß weißt glaube glaub denke denk finde meinst sehe sieht sehen schauen guck gucken
        ding dinge sache sachen zeug leute fall endeffekt prinzip beispiel ahnung
        """,
    "es": """
        eh ehm em mm ah ay oh uy bueno pues vale venga vaya oye oiga mira mire fíjate claro tío tía güey che
        hola adiós gracias perdón favor bienvenidos bienvenido buenas buenos o sea osea digamos tipo rollo
        entonces así ahí allí allá aquí acá ahora ahorita luego después antes siempre nunca hoy ayer todavía aún
        también tampoco además incluso igual solo sólo casi tan tanto bien mal quizá quizás tal vez veces verdad
        realmente básicamente obviamente literalmente simplemente exactamente totalmente prácticamente efectivamente
        exacto súper bastante demasiado poco poquito mucho mucha muchos muchas menos algo nada todo toda todos todas
        alguien nadie algún alguna algunos algunas otro otra otros otras mismo misma cada cualquier ningún ninguna
        me le les tú ti mí vos usted ustedes nosotros nosotras vosotros os ellos ellas tu tus mis nuestro nuestra
        ese esa esos esas estos estas aquel aquella uno unos unas porque aunque cuando cuándo donde dónde cómo quien
        quién cual cuál si ni sino mientras hasta desde sobre entre sin hacia
        soy eres somos era eras éramos eran fui fueron sido será sería estás estamos estáis estaba estaban estar
        he has hemos había habían haber tengo tienes tiene tenemos tienen tenía tener voy vas va vamos van iba ir
        hago haces hace hacemos hacen hacer hecho haciendo digo dices dice dicen dijo decir dicho sé sabes sabe saber
        puedo puedes puede podemos pueden podría poder quiero quieres quiere queremos quería creo crees parece
        ver ves veo pasa hablar hablando entiendes cosa cosas gente ejemplo
        """,
    "fr": """
        euh heu hum hein ben bah beh bon bof ah oh eh ouais ouai voilà voici bref enfin genre coup fait truc trucs
        machin chose choses gens bonjour bonsoir salut merci bienvenue pardon d'accord
        alors donc puis ensuite après avant déjà encore toujours jamais souvent parfois maintenant aujourd'hui hier
        ici là là-bas aussi même quand comme comment pourquoi parce puisque car ni où y dont lorsque sinon
        vraiment franchement justement carrément forcément effectivement évidemment finalement simplement exactement
        complètement absolument tellement juste plutôt peut-être surtout assez trop peu beaucoup moins super vachement
        tout toute tous toutes rien quelque quelques quelqu'un chaque autre autres plein petit petite vrai sûr gros
        on me te toi lui eux leur leurs mon ma mes ton ta tes notre nos cet cela ceci celui celle ceux quel quelle
        chez sans sous vers entre depuis pendant suis es sommes êtes étais étaient été sera serait soit ai as a avons
        avez avait avais eu aura aurait vais vas va allons allez vont aller fais faisons faites font faire faut
        dis dit disons dire peux peut pouvez peuvent pourrait veux veut voulez vois voit voyez voir vu sais sait savez
        pense crois trouve écoute écoutez regarde parle parler est-ce exemple fois
        """,
    "pt": """
        ah ahn eh hum hã ué uai ó oh né tá tô tava tipo aí daí então assim pois pronto bom bem beleza cara mano
        gente galera pessoal olha olhe veja sabe entendeu viu certo claro legal enfim aliás sim oi olá tchau obrigado
        obrigada valeu bem-vindos bem-vindo aqui ali lá cá agora depois antes sempre nunca hoje ontem ainda já logo
        também só até mesmo mesma quase tão tanto talvez vez vezes verdade realmente basicamente literalmente
        exatamente simplesmente justamente totalmente obviamente super meio bastante pouco pouquinho muito muita muitos
        muitas menos algo nada tudo todo toda todos todas alguém ninguém algum alguma alguns algumas outro outra outros
        outras cada qualquer eu tu ele ela nós eles elas vocês cê me te lhe mim meu minha meus minhas seu sua seus suas
        nosso nossa dele dela deles isso isto aquilo esse essa esses essas este esta aquele aquela desse dessa disso
        nesse nessa nisso neste nesta uns umas num numa pra pro pras pros porque porquê quando onde quem qual mas nem
        sem sobre entre desde sou somos era eram fui foram ser sido será seria seja estou está estamos estão estava
        estar tenho tem têm temos tinha ter teve há vou vai vamos vão ia ir faço faz fazem fazer fez feito fazendo
        digo diz disse dizer digamos falo fala falar falou falando sei saber posso pode podemos podem quero quer queria
        acho acha ver vê dá dar fica ficar ficou coisa coisas exemplo
        """,
}
SPOKEN_FILLERS = {lang: frozenset(words.split()) for lang, words in _WORDS.items()}
