"""Words that say little about a conversation's subject."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# May stand inside a phrase, but not at either end.
LINKS = _words(
    """a an the of in on for to and or with from at by between about into over under vs versus as after
    before during without my our your its their his her de del la el los las le les des du un une una en y
    et der die das und von für mit ein eine di da do para con per il 的 和 与 與 及 以及 之 の と や"""
)

# End a phrase.
BREAKS = _words(
    """i me we us you he him she it they them this that these those there here who whom whose which what
    when where why how am is are was were be been being have has had having does did done doing will
    would shall should can could may might must not no nor but so if then than because while though
    although unless until also just very really quite too only even still already again ever never
    always often maybe perhaps probably actually basically some any all both each every either neither
    other another such much many more most less few lot lots own same else up down out off now today
    yesterday tomorrow please thanks thank hello hi hey ok okay yes yeah yep no oh ah uh um mm hmm
    mm-hmm uh-huh eh well sure sorry like want wanted wants need needs needed know knew think thought
    mean means guess suppose tell told say says said let lets get gets got getting go goes going gone
    went gonna wanna kinda gotta come comes came give gave see saw seem seems try trying help wondering
    interested curious thing things something anything everything nothing someone anyone one ones kind
    sort bit stuff right alright cause etc re ve ll exactly recently currently simply correctly properly
    however instead rather since whether anyway yet able around through within que qué como cómo por es
    son se lo al yo mi tu su pero más je tu nous vous est sont pas qui ce ne ich du wir sie ist sind
    nicht wie was kann bitte não uma um eu é che non sono"""
)

# Fine in a title, but they don't tell one conversation from another.
GENERAL = _words(
    """make made use used using work way time day year week month people person good great best better
    bad new old big small large little long short high low first last next second two three four five
    different important main common possible real whole part point case example question answer problem
    issue idea information detail option type number reason fact result find look take put keep start
    end show call feel love ask talk discuss discussion conversation chat explain describe provide
    include consider suggest recommend recommendation add fix change update create write read run check
    set setup build following given available specific certain general easy hard nice fine interesting
    sound happen become based known place back far enough especially usually generally depend various
    several course moment 问题 問題 觉得 覺得 认为 認為 可能 需要 时候 時候 东西 東西 事情 方面 情况
    情況 进行 進行 今天 现在 現在 目前 大家 老师 老師 自己 重要 比较 比較 一定 应该 應該 过程 過程 部分
    地方 方式 未来 未來 很多 不同 希望 分享 观点 觀點 角度 时间 時間 工作 发展 發展 主要 能力 不错 不錯
    喜欢 喜歡 了解 介绍 介紹 刚才 剛才 包括 通过 通過 出来 起来 看到 能够 真正 基本 整个 紹介 今日 本当
    自分 時間 是非 是非 感じ 内容"""
)

# Chinese has no spaces, so its function words are what a clause is cut at. Longer ones match first.
CHINESE_BREAKS = _words(
    """我们 我們 你们 你們 他们 他們 她们 它们 咱们 这个 這個 那个 那個 这些 這些 那些 这样 這樣 那样
    那樣 这种 這種 那种 这么 這麼 那么 那麼 这里 這裡 那里 那裡 这部 這部 这首 这是 什么 什麼 怎么 怎麼
    怎么样 怎样 为什么 為什麼 如何 哪些 哪里 哪个 多少 一个 一個 一些 一下 一种 一種 一点 一样 就是 还是
    還是 但是 可是 而且 所以 因为 因為 如果 然后 然後 或者 其实 其實 虽然 当然 當然 已经 已經 可以
    能不能 是不是 有没有 没有 沒有 不是 非常 特别 特別 知道 听说 聽說 看过 听过 去过 觉得 覺得 认为 認為
    应该 應該 可能 对于 對於 关于 關於 来说 来讲 的话 里面 之后 之前 以后 还有 還有 甚至 比如 比如说
    实际上 确实 请问 請問 帮我 幫我 谢谢 謝謝 你好 您好 我想 想要 需要 时候 時候 现在 現在 今天 刚才
    大家 很多 也是 都是 只是 不过 首先 第一 第二 第三 我 你 您 他 她 它 这 這 那 哪 是 了 吗 嗎 呢 吧 啊
    呀 哦 嗯 呃 哈 嘛 啦 也 就 很 把 被 请 請 说 說 谁 啥 又 才 却 让 讓 给 給 跟"""
)
# Function words that also stand in common nouns and verbs, with the neighbours that give those away.
CHINESE_LINK = (
    "(?<![存现現所内內潜潛实實])在(?![线線职職])|(?<![面应應针針相绝絕反派核])[对對](?![象话話比接策齐齊账帳])"
    "|(?<![服遵])[从從](?![业業事])|(?<![方导導面走倾傾])向(?![量导導])"
)
CHINESE_BREAK = (
    "(?<![首成京古])都(?![市])|(?<![归歸偿償])[还還](?![原款])|(?<![主重需必摘纪紀概])要(?![求素点點])"
    "|(?<![所拥擁具持国國私现現])有(?![效限机機线線关關])|(?<![过過失除])去(?![年除重中])|再(?![生现現])"
)
