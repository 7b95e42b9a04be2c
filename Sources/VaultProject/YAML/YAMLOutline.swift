import VaultText

/// Where a node stands in a YAML text. Unlike a `YAMLNode`, it follows no alias.
struct YAMLOutline {
    let event: YAMLEvents.Event
    /// A list's items, or a map's keys and values in turn.
    private(set) var children: [YAMLOutline] = []
    private(set) var end: Int

    /// The first document that holds anything. `YAMLReader` must have taken the text, which bounds its depth.
    static func root(of text: Bytes) throws(YAMLError) -> YAMLOutline? {
        try text.withUnsafeBufferPointer { input throws(YAMLError) in
            let events = YAMLEvents(input)
            while true {
                let event = try events.next()
                if case .streamEnd = event.kind { return nil }
                if case .mapStart = event.kind { return try YAMLOutline(event, events) }
            }
        }
    }

    private init(_ event: YAMLEvents.Event, _ events: YAMLEvents) throws(YAMLError) {
        self.event = event
        end = event.range.upperBound
        guard isMap || isList else { return }
        while true {
            let next = try events.next()
            if case .collectionEnd = next.kind {
                // A block has no closing mark, and libyaml ends it after the comments that follow.
                end = event.isFlow ? next.range.upperBound : children.last?.end ?? end
                return
            }
            children.append(try YAMLOutline(next, events))
        }
    }

    var start: Int { event.range.lowerBound }
    var isMap: Bool { if case .mapStart = event.kind { true } else { false } }
    var isList: Bool { if case .listStart = event.kind { true } else { false } }
    var alias: String? { if case .alias(let name) = event.kind { name } else { nil } }
    var text: String? { if case .scalar(let text, _) = event.kind { text } else { nil } }

    /// A map's pairs, or a list's items, each of which is its own key.
    var members: [(key: YAMLOutline, value: YAMLOutline)] {
        guard isMap else { return children.map { ($0, $0) } }
        return stride(from: 1, to: children.count, by: 2).map { (children[$0 - 1], children[$0]) }
    }

    subscript(key: String) -> YAMLOutline? { isMap ? members.first { $0.key.text == key }?.value : nil }
}
