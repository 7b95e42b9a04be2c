/// Why a text is not YAML that we read. It holds nothing of the text, which may be secret.
package struct YAMLError: Error, Equatable, Sendable, CustomStringConvertible {
    package enum Fault: Equatable, Sendable {
        case syntax(String)
        case repeatedKey(firstLine: Int)
        case keyIsNotText
        case unknownAlias
        case mergeOfNoMap
        case pastLimit(String)
    }

    package let fault: Fault
    package let line: Int

    package init(_ fault: Fault, line: Int) {
        self.fault = fault
        self.line = line
    }

    package var cause: String {
        switch fault {
        case .syntax(let problem): "this is not YAML: \(problem)"
        case .repeatedKey(let firstLine): "this key is already on line \(firstLine)"
        case .keyIsNotText: "a key is a list or a map; put quotes around a value that starts with { or ["
        case .unknownAlias: "an alias names no anchor above it; put quotes around a value that starts with *"
        case .mergeOfNoMap: "<< takes a map, or a list of maps"
        case .pastLimit(let rule): rule
        }
    }

    package var description: String { "line \(line): \(cause)" }
}
