import VaultText

/// One change to a YAML text whose root is a map. It rewrites the characters of what it names and no others, so
/// comments, order, quoting and line ends stay. YAML has odd corners, so the caller reads the result back.
struct YAMLEditor {
    private var text: YAMLText
    private let root: YAMLOutline
    private let limits: YAMLLimits

    /// `YAMLReader` must have taken the text.
    init(_ bytes: Bytes, within limits: YAMLLimits) throws(YAMLError) {
        guard let root = try YAMLOutline.root(of: bytes) else { throw YAMLError(.syntax("it has no map"), line: 1) }
        self.root = root
        self.limits = limits
        text = YAMLText(bytes)
    }

    /// Gives keys their values in the map at `path`, which is made if need be. A new key goes where the alphabet
    /// puts it, so that two branches which each add one seldom meet on a line. `atEnd` puts it last instead.
    consuming func setting(_ pairs: [YAMLValue.Pair], in path: [String], atEnd: Bool = false) throws(YAMLError) -> Bytes
    {
        var map = root
        for (depth, key) in path.enumerated() {
            let rest = path[(depth + 1)...].reversed().reduce(pairs) { [($1, .map($0))] }
            guard let child = map[key] else {
                // A key of its own hides what `<<` merges in, so that is written out first.
                if let merged = try meaning(at: path[...depth]), merged.pairs?.isEmpty == false {
                    add([(key, YAMLValue(merged))], to: map)
                    return try YAMLEditor(text.bytes, within: limits).setting(pairs, in: path, atEnd: atEnd)
                }
                add([(key, .map(rest))], to: map, before: depth == 0 ? "environments" : nil)
                return text.bytes
            }
            if let alias = child.alias, try meaning(at: path[...depth])?.pairs != nil {
                replace(child, with: "{<<: *\(alias)}")
                return try YAMLEditor(text.bytes, within: limits).setting(pairs, in: path, atEnd: atEnd)
            }
            guard child.isMap else {
                fill(key, of: map, with: rest)
                return text.bytes
            }
            map = child
        }
        let present = Dictionary(map.members.map { ($0.key.text ?? "", $0.value) }) { first, _ in first }
        for (key, value) in pairs {
            if let old = present[key] { replace(old, with: value, inFlow: map.event.isFlow) }
        }
        let added = pairs.filter { present[$0.key] == nil }
        if atEnd { add(added, to: map) } else { addInOrder(added, to: map) }
        return text.bytes
    }

    /// Adds items to the list under `key`, in the map at `path`.
    consuming func appending(_ items: [String], to key: String, in path: [String]) throws(YAMLError) -> Bytes {
        guard let list = outline(at: path + [key]), list.isList, let last = list.children.last else {
            let node = try meaning(at: (path + [key])[...])
            let present = node.map { $0.isNull ? [] : $0.items ?? [$0] } ?? []
            let value = YAMLValue.list(present.map(YAMLValue.init) + items.map(YAMLValue.text))
            return try setting([(key, value)], in: path, atEnd: true)
        }
        let spelled = items.map { YAMLValue.scalar($0, inFlow: list.event.isFlow) }
        if list.event.isFlow {
            text.insert(spelled.map { ", " + $0 }.joined(), at: last.end)
        } else {
            text.insert(lines: spelled.map { indent(of: last) + "- " + $0 }, at: text.nextLine(after: last.end))
        }
        return text.bytes
    }

    /// Takes keys out of the map, or items out of the list, under `key` in the map at `path`. If that leaves it
    /// empty, `key` goes too.
    consuming func removing(_ names: Set<String>, from key: String, in path: [String]) -> Bytes {
        guard let parent = outline(at: path), let node = parent[key] else { return text.bytes }
        let isNamed = { (member: YAMLOutline) in member.text.map(names.contains) == true }
        let isEmptied = node.isMap || node.isList ? node.members.allSatisfy { isNamed($0.key) } : isNamed(node)
        let hasComment = parent.members.contains {
            $0.key.text == key && text[$0.key.end..<text.lineEnd(from: $0.key.end)].contains(" #")
        }
        let mustStay = node.event.anchor != nil || (path.isEmpty && parent.members.count == 1)
        if isEmptied, !mustStay, !hasComment || node.text != nil {
            // The members go one by one, so that the comments between them stay.
            let isBlock = !node.event.isFlow && node.text == nil
            remove(from: parent, keysAlone: isBlock) { $0.text == key }
            guard isBlock else { return text.bytes }
        }
        if isEmptied, mustStay, node.isMap, !node.event.isFlow, let anchor = node.event.anchor {
            text.insert(" {}", at: node.start + anchor.unicodeScalars.count + 1)
        }
        remove(from: node, where: isNamed)
        return text.bytes
    }

    // MARK: Finding

    private func outline(at path: [String]) -> YAMLOutline? { path.reduce(root) { $0?[$1] } }

    /// What a reader finds there, through aliases and `<<`.
    private func meaning(at path: ArraySlice<String>) throws(YAMLError) -> YAMLNode? {
        path.reduce(try YAMLReader.documents(in: text.bytes, within: limits).first { !$0.isNull }) { $0?[$1] }
    }

    private func indent(of node: YAMLOutline) -> String {
        let start = text.lineStart(of: node.start)
        return text[start..<text.skipping(from: start) { $0 == " " }]
    }

    /// What the file adds for each level.
    private var step: String {
        let inner = root.members.first { $0.value.isMap && !$0.value.event.isFlow }?.value.children.first
        let width = inner.map { indent(of: $0).count - indent(of: root.children[0]).count } ?? 2
        return String(repeating: " ", count: max(1, width))
    }

    // MARK: Changing

    /// The anchor stays, since aliases name it. So do the kind of quotes and a comment on the first line.
    private mutating func replace(_ old: YAMLOutline, with value: YAMLValue, inFlow: Bool) {
        var start = old.start
        while text[start] == "&" || text[start] == "!", start < old.end {
            start = text.skipping(from: text.skipping(from: start) { !$0.isYAMLSpace }, while: \.isYAMLSpace)
        }
        let mark = start < old.end ? text[start] : nil
        var spelled = value.inline(inFlow: inFlow)
        if case .text(let new) = value { spelled = YAMLValue.scalar(new, inFlow: inFlow, quote: mark) }
        if mark == "|" || mark == ">" {
            spelled += text[text.skipping(from: start) { !$0.isYAMLSpace }..<text.lineEnd(from: start)]
        }
        replace(old, with: (old.event.anchor.map { "&\($0) " } ?? "") + spelled)
    }

    private mutating func replace(_ old: YAMLOutline, with spelled: String) {
        // A block of text ends after its line breaks, which must stay.
        let end = max(old.start, text.skipping(backFrom: old.end, while: \.isYAMLSpace))
        let needsSpace = old.start == old.end && text[old.start - 1]?.isYAMLSpace == false
        text.delete(old.start..<end)
        text.insert((old.event.followsNoColon ? ": " : needsSpace ? " " : "") + spelled, at: old.start)
    }

    /// Makes a map of a key that has no value yet.
    private mutating func fill(_ key: String, of map: YAMLOutline, with pairs: [YAMLValue.Pair]) {
        guard let (name, old) = map.members.first(where: { $0.key.text == key }) else { return }
        guard !map.event.isFlow else { return replace(old, with: .map(pairs), inFlow: true) }
        let start = old.start + (old.event.anchor.map { $0.unicodeScalars.count + 1 } ?? 0)
        if start < old.end { text.delete(text.skipping(backFrom: start, while: \.isBlank)..<old.end) }
        let lines = YAMLValue.lines(pairs, indent: indent(of: name) + step, step: step)
        text.insert(lines: lines, at: text.nextLine(after: old.end))
    }

    /// Each goes after the key that precedes it most closely in the alphabet.
    private mutating func addInOrder(_ pairs: [YAMLValue.Pair], to map: YAMLOutline) {
        let members = map.members
        var unpassed = members.indices.sorted { members[$0].key.text ?? "" < members[$1].key.text ?? "" }[...]
        var groups: [Int: [YAMLValue.Pair]] = [:]
        var previous = -1
        for pair in pairs.sorted(by: { $0.key < $1.key }) {
            while let next = unpassed.first, members[next].key.text ?? "" < pair.key {
                previous = unpassed.removeFirst()
            }
            groups[previous, default: []].append(pair)
        }
        for (index, group) in groups { add(group, to: map, after: index < 0 ? nil : members[index].value) }
    }

    /// Last, or just before `key` and the comments above it.
    private mutating func add(_ pairs: [YAMLValue.Pair], to map: YAMLOutline, before key: String? = nil) {
        add(pairs, to: map, after: map.members.prefix { key == nil || $0.key.text != key }.last?.value)
    }

    private mutating func add(_ pairs: [YAMLValue.Pair], to map: YAMLOutline, after previous: YAMLOutline?) {
        guard !pairs.isEmpty else { return }
        guard !map.event.isFlow else {
            let spelled = pairs.map(YAMLValue.inline).joined(separator: ", ")
            if let previous {
                return text.insert((previous.start == previous.end ? " , " : ", ") + spelled, at: previous.end)
            }
            return text.insert(spelled + (map.children.isEmpty ? "" : ", "), at: map.event.range.upperBound)
        }
        let first = map.children[0]
        let lines = YAMLValue.lines(pairs, indent: indent(of: first), step: step)
        if let previous { return text.insert(lines: lines, at: text.nextLine(after: previous.end)) }
        // The comments above a key belong to it, but those that open the file belong to the file.
        var start = text.lineStart(of: first.start)
        while start > 0, map.start != root.start {
            let above = text.lineStart(of: text.skipping(backFrom: start, while: \.isYAMLSpace))
            guard text[text.skipping(from: above, while: \.isBlank)] == "#" else { break }
            start = above
        }
        text.insert(lines: lines, at: start)
    }

    /// With `keysAlone`, only the line of each key goes.
    private mutating func remove(from node: YAMLOutline, keysAlone: Bool = false, where isNamed: (YAMLOutline) -> Bool)
    {
        let members = node.members
        let lastKept = members.lastIndex { !isNamed($0.key) }
        for (index, (key, value)) in members.enumerated() {
            guard node.event.isFlow else {
                guard isNamed(key) else { continue }
                text.delete(text.lineStart(of: key.start)..<text.nextLine(after: keysAlone ? key.end : value.end))
                continue
            }
            if isNamed(key) { text.delete(key.start..<value.end) }
            let comma = text.nextToken(from: value.end)
            if text[comma] == ",", isNamed(key) || (index == lastKept && index + 1 < members.count) {
                let end = text.skipping(from: comma + 1, while: \.isBlank)
                // A comment needs the space before it, and so does a colon after it.
                let keepsSpace = text[end] == "#" || (value.start == value.end && !isNamed(key))
                text.delete(comma..<(keepsSpace ? comma + 1 : end))
            }
        }
    }
}
