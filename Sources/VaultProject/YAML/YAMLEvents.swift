import CYAML
import VaultText

/// libyaml's parser. Its events come one at a time, so a limit stops the work where it is passed.
final class YAMLEvents {
    struct Event {
        enum Kind {
            case scalar(String, isPlain: Bool)
            case alias(String)
            case listStart, mapStart, collectionEnd
            case documentStart, documentEnd, streamStart, streamEnd
        }

        let kind: Kind
        let line: Int
        /// Where it stands, with its anchor and tag, counted in characters after a byte-order mark.
        var range = 0..<0
        /// Whether a list or a map stands in brackets or braces.
        var isFlow = false
        var anchor: String?
        var tag: String?
        var followsNoColon = false
    }

    // The parser points to itself and to its input, so neither may move.
    private let parser = UnsafeMutablePointer<yaml_parser_t>.allocate(capacity: 1)
    private let input: UnsafeBufferPointer<UInt8>

    /// `input` must outlive this.
    init(_ input: UnsafeBufferPointer<UInt8>) {
        self.input = input
        yaml_parser_initialize(parser)
        yaml_parser_set_input_string(parser, input.baseAddress, input.count)
    }

    deinit {
        yaml_parser_delete(parser)
        parser.deallocate()
    }

    func next() throws(YAMLError) -> Event {
        var event = yaml_event_t()
        let followsNoColon = parser.pointee.state == YAML_PARSE_FLOW_MAPPING_EMPTY_VALUE_STATE
        guard yaml_parser_parse(parser, &event) == 1 else { throw failure }
        defer { yaml_event_delete(&event) }
        var result = Self.converted(event, followsNoColon: followsNoColon)
        result.range = event.start_mark.index..<max(event.start_mark.index, event.end_mark.index)
        return result
    }

    private static func converted(_ event: yaml_event_t, followsNoColon: Bool) -> Event {
        let line = event.start_mark.line + 1
        switch event.type {
        case YAML_SCALAR_EVENT:
            let scalar = event.data.scalar
            let text = String(decoding: UnsafeBufferPointer(start: scalar.value, count: scalar.length), as: UTF8.self)
            let kind = Event.Kind.scalar(text, isPlain: scalar.style == YAML_PLAIN_SCALAR_STYLE && scalar.tag == nil)
            return Event(
                kind: kind, line: line, anchor: Self.text(scalar.anchor), tag: Self.text(scalar.tag),
                followsNoColon: followsNoColon)
        case YAML_SEQUENCE_START_EVENT:
            let start = event.data.sequence_start
            return Event(
                kind: .listStart, line: line, isFlow: start.style == YAML_FLOW_SEQUENCE_STYLE,
                anchor: Self.text(start.anchor), tag: Self.text(start.tag))
        case YAML_MAPPING_START_EVENT:
            let start = event.data.mapping_start
            return Event(
                kind: .mapStart, line: line, isFlow: start.style == YAML_FLOW_MAPPING_STYLE,
                anchor: Self.text(start.anchor), tag: Self.text(start.tag))
        case YAML_ALIAS_EVENT: return Event(kind: .alias(Self.text(event.data.alias.anchor) ?? ""), line: line)
        case YAML_SEQUENCE_END_EVENT, YAML_MAPPING_END_EVENT: return Event(kind: .collectionEnd, line: line)
        case YAML_DOCUMENT_START_EVENT: return Event(kind: .documentStart, line: line)
        case YAML_DOCUMENT_END_EVENT: return Event(kind: .documentEnd, line: line)
        case YAML_STREAM_START_EVENT: return Event(kind: .streamStart, line: line)
        default: return Event(kind: .streamEnd, line: line)
        }
    }

    private static func text(_ pointer: UnsafeMutablePointer<UInt8>?) -> String? { pointer.map { String(cString: $0) } }

    /// What an editor does not show, and libyaml does not name. A fault can come to light one line late.
    private func invisibleSlip(near line: Int) -> YAMLError? {
        let lines = input.split(separator: .lineFeed, maxSplits: line, omittingEmptySubsequences: false)
        for number in [line, line - 1] where lines.indices.contains(number - 1) {
            let text = lines[number - 1]
            if text.drop(while: { $0 == .space }).first == .tab {
                return YAMLError(.syntax("a tab indents this line, where it takes spaces"), line: number)
            }
            if text.firstRange(of: ":\u{a0}".utf8) != nil || text.firstRange(of: "\u{a0}:".utf8) != nil {
                return YAMLError(.syntax("a no-break space stands beside the colon"), line: number)
            }
        }
        return nil
    }

    /// libyaml's messages are constants, and quote nothing.
    private var failure: YAMLError {
        let state = parser.pointee
        var problem = state.problem.map { String(cString: $0) } ?? "it cannot be read"
        guard state.error != YAML_READER_ERROR else {
            let line = input.prefix(state.problem_offset).count { $0 == .lineFeed } + 1
            return YAMLError(.syntax(problem), line: line)
        }
        let line = state.problem_mark.line + 1
        if let slip = invisibleSlip(near: line) { return slip }
        if let context = state.context {
            let start = state.context_mark.line + 1
            problem += ", " + String(cString: context) + (start == line ? "" : " from line \(start)")
        }
        return YAMLError(.syntax(problem), line: line)
    }
}
