import VaultCore
import VaultText

/// The secrets of sets that temporary credentials stand in for. No route may hand them on.
package struct ParentSecrets {
    private let values: [Bytes]
    private var finder: LeakFinder

    package init(of parents: [Content]) {
        values = parents.flatMap { [$0["secretAccessKey"], $0["apiToken"]] }.compactMap {
            $0?.isEmpty == false ? $0 : nil
        }
        var list = PatternList(for: .masking)
        for value in values { list.add(value) }
        finder = LeakFinder(Matcher(list))
    }

    /// Refuses a selected value that holds one, such as a copy in another entry.
    package mutating func check(_ variables: [Variable]) throws(EnvironmentError) {
        for variable in variables where occur(in: variable.value ?? []) {
            throw .holdsParentSecret(origin: variable.origin)
        }
    }

    /// Takes each `NAME=value` item that holds one out of `inherited`, and gives the variables that clear them.
    package mutating func remove(from inherited: inout [Bytes]) -> [Variable] {
        var clearings: [Variable] = []
        inherited.removeAll { item in
            let name = item.prefix { $0 != .equalsSign }
            guard occur(in: Bytes(item.dropFirst(name.count + 1))) else { return false }
            let text = String(decoding: name, as: UTF8.self)
            clearings.append(Variable(text, nil, origin: "the environment", isSecret: false))
            return true
        }
        return clearings
    }

    /// A secret too short for the matcher is still found where it stands alone.
    private mutating func occur(in text: Bytes) -> Bool {
        text.withUnsafeBytes { finder.read($0) }
        return !finder.finish().isEmpty || values.contains(text)
    }
}
