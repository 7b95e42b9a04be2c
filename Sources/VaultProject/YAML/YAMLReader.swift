import VaultText

/// How much YAML a reader takes.
package struct YAMLLimits: Sendable {
    /// Bounds the file, and also its content with every alias written out.
    package let mebibytes: Int
    /// With every alias written out, too.
    package let depth: Int
    package let aliases: Int

    package init(mebibytes: Int, depth: Int, aliases: Int) {
        self.mebibytes = mebibytes
        self.depth = depth
        self.aliases = aliases
    }

    package var bytes: Int { mebibytes << 20 }
}

/// Reads YAML in UTF-8, or in UTF-16 with a byte-order mark.
package struct YAMLReader {
    /// libyaml compares each `%TAG` with all before it.
    private static let mostDirectives = 100
    /// Each takes far more time and memory than the two bytes that can spell it.
    private static let mostNodes = 500_000

    /// A node, with what it would amount to if its aliases were written out.
    private struct Measured {
        let node: YAMLNode
        let size: Int
        let height: Int
    }

    private let events: YAMLEvents
    private let limits: YAMLLimits
    private var anchors: [String: Measured] = [:]
    private var aliasCount = 0
    private var nodeCount = 0
    private var size = 0
    /// The greatest depth within the node that is being read.
    private var deepest = 0

    /// The root of each document. A text of only comments has none, and an empty document's root `isNull`.
    package static func documents(in text: Bytes, within limits: YAMLLimits) throws(YAMLError) -> [YAMLNode] {
        guard text.count <= limits.bytes else {
            throw YAMLError(.pastLimit("the file holds at most \(limits.mebibytes) MiB"), line: 1)
        }
        guard !text.isEmpty else { return [] }
        try checkDirectives(in: text)
        return try text.withUnsafeBufferPointer { input throws(YAMLError) in
            var reader = YAMLReader(events: YAMLEvents(input), limits: limits)
            return try reader.documents()
        }
    }

    private init(events: YAMLEvents, limits: YAMLLimits) {
        self.events = events
        self.limits = limits
    }

    private static func checkDirectives(in text: Bytes) throws(YAMLError) {
        let count = text.indices.count { text[$0] == UInt8(ascii: "%") && text[$0...].starts(with: "%TAG ".utf8) }
        guard count <= mostDirectives else {
            throw YAMLError(.pastLimit("the file has at most \(mostDirectives) %TAG directives"), line: 1)
        }
    }

    private mutating func documents() throws(YAMLError) -> [YAMLNode] {
        var roots: [YAMLNode] = []
        while true {
            switch try events.next().kind {
            case .streamEnd: return roots
            case .documentStart:
                anchors = [:]
                if let root = try next(depth: 0) { roots.append(root) }
            default: continue
            }
        }
    }

    /// Nil at the end of a list or a map. `depth` counts those around the node.
    private mutating func next(depth: Int) throws(YAMLError) -> YAMLNode? {
        let event = try events.next()
        let sizeBefore = size
        let deepestBefore = deepest
        deepest = depth
        defer { deepest = max(deepest, deepestBefore) }
        var node: YAMLNode
        switch event.kind {
        case .alias(let name): return try alias(name, depth: depth, line: event.line)
        case .scalar(let text, let isPlain):
            try grow(by: text.utf8.count + 1, to: depth, line: event.line)
            node = YAMLNode(
                value: .scalar(text), line: event.line, isPlain: isPlain, followsNoColon: event.followsNoColon)
        case .listStart:
            try grow(by: 1, to: depth + 1, line: event.line)
            var items: [YAMLNode] = []
            while let item = try next(depth: depth + 1) { items.append(item) }
            node = YAMLNode(value: .list(items), line: event.line)
        case .mapStart:
            try grow(by: 1, to: depth + 1, line: event.line)
            node = YAMLNode(value: .map(try pairs(depth: depth + 1)), line: event.line)
        default: return nil
        }
        node.tag = event.tag
        if let anchor = event.anchor {
            anchors[anchor] = Measured(node: node, size: size - sizeBefore, height: deepest - depth)
        }
        return node
    }

    /// An anchor counts only once its node has ended, so no node can hold itself.
    private mutating func alias(_ name: String, depth: Int, line: Int) throws(YAMLError) -> YAMLNode {
        guard let target = anchors[name] else { throw YAMLError(.unknownAlias, line: line) }
        aliasCount += 1
        guard aliasCount <= limits.aliases else {
            throw YAMLError(.pastLimit("the file has at most \(limits.aliases) aliases"), line: line)
        }
        try grow(by: target.size, to: depth + target.height, line: line)
        return target.node
    }

    private mutating func pairs(depth: Int) throws(YAMLError) -> [YAMLNode.Pair] {
        var own: [YAMLNode.Pair] = []
        var merged: [YAMLNode.Pair] = []
        var lines: [Bytes: Int] = [:]
        while let keyNode = try next(depth: depth), let value = try next(depth: depth) {
            guard let key = keyNode.text else { throw YAMLError(.keyIsNotText, line: keyNode.line) }
            if key == "<<", keyNode.isPlain {
                for source in value.items ?? [value] {
                    guard let pairs = source.pairs else { throw YAMLError(.mergeOfNoMap, line: keyNode.line) }
                    merged += pairs
                }
            } else if let first = lines.updateValue(keyNode.line, forKey: Bytes(key.utf8)) {
                throw YAMLError(.repeatedKey(firstLine: first), line: keyNode.line)
            } else {
                own.append(YAMLNode.Pair(key: key, line: keyNode.line, value: value))
            }
        }
        return own + merged.filter { lines.updateValue($0.line, forKey: Bytes($0.key.utf8)) == nil }
    }

    private mutating func grow(by added: Int, to depth: Int, line: Int) throws(YAMLError) {
        size += added
        nodeCount += 1
        guard nodeCount <= Self.mostNodes else {
            throw YAMLError(.pastLimit("the file holds at most 500,000 keys and values"), line: line)
        }
        deepest = max(deepest, depth)
        guard depth <= limits.depth else {
            throw YAMLError(.pastLimit("nesting goes at most \(limits.depth) levels deep"), line: line)
        }
        guard size <= limits.bytes else {
            let rule = "with its aliases written out, the file holds at most \(limits.mebibytes) MiB"
            throw YAMLError(.pastLimit(rule), line: line)
        }
    }
}
