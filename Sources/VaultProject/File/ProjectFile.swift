import VaultEnvironment
import VaultText

/// What a `vault.yaml` says. `$env` is still in it.
package struct ProjectFile: Sendable {
    package static let name = "vault.yaml"
    package static let limits = YAMLLimits(mebibytes: 1, depth: 16, aliases: 1000)
    /// `check` resolves the top of the file once for each.
    package static let mostEnvironments = 256
    static let mostSelectors = 1000
    /// Each takes a process to keep it.
    static let mostFiles = 256

    /// A selector, or a required name.
    package struct Item: Sendable {
        package let text: String
        package let place: Place
    }

    /// A line of `vars` or `files`.
    package struct Binding: Sendable {
        package let name: String
        package let text: String
        package let place: Place
    }

    /// The top of the file, or what one environment adds to it.
    package struct Section: Sendable {
        package var use: [Item] = []
        package var vars: [Binding] = []
        package var files: [Binding] = []
        package var require: [Item] = []

        /// Lists grow, and a name that `other` binds, in either map, loses its earlier binding.
        func extended(by other: Section) -> Section {
            let rebound = Set((other.vars + other.files).map(\.name))
            return Section(
                use: use + other.use, vars: vars.filter { !rebound.contains($0.name) } + other.vars,
                files: files.filter { !rebound.contains($0.name) } + other.files, require: require + other.require)
        }
    }

    package let path: String
    var defaultName: String?
    var top = Section()
    var sections: [(name: String, section: Section)] = []

    /// In the file's order. A file that names none has one, without a name.
    package var environments: [ProjectEnvironment] {
        guard !sections.isEmpty else { return [ProjectEnvironment(name: nil, section: top)] }
        return sections.map { ProjectEnvironment(name: $0.name, section: top.extended(by: $0.section)) }
    }

    /// The environment of that name. Without a name: the default, or the only one.
    package func environment(named wanted: String?) throws(ProjectError) -> ProjectEnvironment {
        let known = sections.map(\.name)
        guard let name = wanted ?? defaultName else {
            guard sections.count <= 1 else { throw .noEnvironmentChosen(path: path, known: known) }
            return environments[0]
        }
        guard let index = known.firstIndex(of: name) else { throw .unknownEnvironment(path: path, known: known) }
        return ProjectEnvironment(name: name, section: top.extended(by: sections[index].section))
    }

    /// A name becomes part of references and selectors, where `/`, `:` or `=` would change their meaning.
    package static func isEnvironmentName(_ name: String) -> Bool {
        name.utf8.first?.isASCIIAlphanumeric == true
            && name.utf8.allSatisfy { $0.isASCIIAlphanumeric || "_.-".utf8.contains($0) }
    }

    /// With direnv the variables reach a shell, so a pulled change could otherwise run code or name another vault.
    static func isReserved(_ name: String) -> Bool {
        VariableName.isReserved(name) || VariableName.isReservedByShells(name)
    }

    /// Whether a variable's name may hold the character. Compose allows these too.
    static func isInVariableName(_ scalar: Unicode.Scalar) -> Bool {
        guard scalar.isASCII else { return scalar.properties.isAlphabetic }
        let byte = UInt8(scalar.value)
        return byte.isASCIIAlphanumeric || "_.-[]".utf8.contains(byte)
    }
}

/// The top of a `vault.yaml` together with one of its environments.
package struct ProjectEnvironment: Sendable {
    static let placeholder = "$env"

    package let name: String?
    package let section: ProjectFile.Section

    /// A selector or a reference, with this environment's name for `$env`.
    func named(in text: String) -> String {
        guard let name else { return text }
        var rest = Bytes(text.utf8)[...]
        var result = Bytes()
        while let found = Self.placeholder(in: rest) {
            result += rest[..<found.lowerBound] + name.utf8
            rest = rest[found.upperBound...]
        }
        return String(decoding: result + rest, as: UTF8.self)
    }

    /// `$env-db` holds one, and `$envelope` does not.
    static func placeholder(in text: ArraySlice<UInt8>) -> Range<Int>? {
        for start in text.indices where text[start...].starts(with: placeholder.utf8) {
            let end = start + placeholder.utf8.count
            if text[end...].first?.isASCIIAlphanumeric != true { return start..<end }
        }
        return nil
    }
}
