import VaultCore
import VaultText

/// Collects what a reader finds, and gives each entry its name once all are known.
struct Batch {
    private struct Place {
        let source: String?
        let line: Int?
        /// The source has no unique names, so a clash is settled with a number.
        let isSuggestion: Bool
    }

    var warnings = Warnings()
    private var entries: [NamedContent] = []
    private var places: [Place] = []
    private var sources = Set<String?>()
    private var countBeforeSource = 0

    /// The name of the file, if there was just one.
    var onlySource: String? { sources.count == 1 ? sources.first ?? nil : nil }

    /// What follows comes from this file.
    mutating func begin(_ source: String?) {
        warnings.source = source
        sources.insert(source)
        countBeforeSource = entries.count
    }

    /// Adds a plain value, unless it is ciphertext that stands where the value should.
    mutating func add(value: Bytes, named name: String, line: Int) throws {
        try check(value, of: name, line: line)
        try add(Content(value: value), named: name, line: line)
    }

    /// Refuses or warns of a value that is not the secret itself.
    mutating func check(_ value: Bytes, of name: String, line: Int) throws {
        if let standIn = StandIn(value) { warnings.add(.doubtful, line: line, "'\(name.asLabel)' \(standIn.rawValue)") }
        guard let tool = Encryptor(ofValue: value) else { return }
        guard !tool.hidesValuesFromPrograms else { throw ImportError(.encrypted(by: tool), line: line) }
        warnings.add(.doubtful, line: line, "'\(name.asLabel)' looks encrypted by \(tool.rawValue), and is stored so")
    }

    /// Adds an entry under the name that the file gives it. Two with one name are an error.
    mutating func add(_ content: Content, named name: String, line: Int?) throws {
        let inner = Self.withoutOuterSlashes(name)
        try append(content, named: inner, at: Place(source: warnings.source, line: line, isSuggestion: false))
        if inner != name { warnings.add(.changed, line: line, "imported as '\(inner)', without a / at either end") }
    }

    /// Adds an entry under the nearest valid name to `name` that is free.
    mutating func add(_ content: Content, suggesting name: String, line: Int?) throws {
        var valid = Self.withoutOuterSlashes(name.asLabel, orSpaces: true)
        if valid.isEmpty { valid = "untitled" }
        try append(content, named: valid, at: Place(source: warnings.source, line: line, isSuggestion: true))
        if valid != name { warnings.add(.changed, line: line, "imported as '\(valid)', to make a valid name") }
    }

    /// The nearest name that a field can have.
    mutating func fieldName(for key: String, line: Int) -> String {
        if (try? Label.fieldName(key)) != nil { return key }
        let cleaned = key.asLabel.utf8.map { $0 == .colon ? UInt8(ascii: "_") : $0 }
        let name = cleaned.isEmpty ? "_" : cleaned.asText
        warnings.add(.changed, line: line, "a field is imported as '\(name)', to make a valid name")
        return name
    }

    func requireSome(_ what: String) throws {
        guard entries.count > countBeforeSource else { throw ImportError(.nothingFound(what)) }
    }

    mutating func finish(prefix: String, loneName: String?) throws -> [NamedContent] {
        if let loneName {
            guard entries.count == 1 else { throw ImportError(.notOneEntry(count: entries.count)) }
            entries[0].name = try EntryName(loneName)
        }
        try dropRepeatsAcrossFiles()
        let renumbered = try settleClashes()
        let folder = prefix.isEmpty || prefix.utf8.last == .slash ? prefix : prefix + "/"
        for index in entries.indices where !folder.isEmpty {
            entries[index].name = try EntryName(folder + entries[index].name.text)
        }
        for index in renumbered {
            let name = entries[index].name
            warnings.source = places[index].source
            warnings.add(.changed, line: places[index].line, "imported as '\(name)', since an earlier one has its name")
        }
        for (entry, place) in zip(entries, places) {
            warnings.source = place.source
            guard let oddities = CredentialSet(entry.content)?.oddities, !oddities.isEmpty else { continue }
            warnings.add(.odd, "'\(entry.name)': \(oddities.map(\.description).joined(separator: "; "))")
        }
        return entries
    }

    private mutating func append(_ content: Content, named name: String, at place: Place) throws {
        try checked(line: place.line, Limit.entries.check(entries.count + 1))
        let name = try checked(line: place.line, EntryName(name))
        entries.append(NamedContent(name, try checked(line: place.line, content.validated())))
        places.append(place)
    }

    /// Two files may hold the same entry. Which of two values is wanted, only the user knows.
    private mutating func dropRepeatsAcrossFiles() throws {
        guard sources.count > 1 else { return }
        var firsts: [EntryName: Int] = [:]
        var kept: [Int] = []
        for (index, entry) in entries.enumerated() {
            let first = firsts[entry.name] ?? index
            firsts[entry.name] = first
            if places[first].source != places[index].source {
                if entries[first] == entry { continue }
                guard places[index].isSuggestion else {
                    let cause = ImportError.Cause.nameInTwoFiles(entry.name, earlier: places[first].source ?? "")
                    throw ImportError(cause, line: places[index].line).from(places[index].source)
                }
            }
            kept.append(index)
        }
        entries = kept.map { entries[$0] }
        places = kept.map { places[$0] }
    }

    /// Each name remembers its last number, so that many equal names take linear time. A name that the file itself uses
    /// is skipped.
    private mutating func settleClashes() throws -> [Int] {
        var taken = Set<EntryName>(minimumCapacity: entries.count)
        let clashing = entries.indices.filter { !taken.insert(entries[$0].name).inserted }
        var lastNumbers: [EntryName: Int] = [:]
        for index in clashing {
            let base = entries[index].name
            let line = places[index].line
            guard places[index].isSuggestion else {
                throw ImportError(.repeated("an entry's name"), line: line).from(places[index].source)
            }
            var number = lastNumbers[base] ?? 1
            repeat {
                number += 1
                entries[index].name = try checked(line: line, EntryName("\(base)-\(number)"))
            } while !taken.insert(entries[index].name).inserted
            lastNumbers[base] = number
        }
        return clashing
    }

    private static func withoutOuterSlashes(_ name: String, orSpaces: Bool = false) -> String {
        let isOuter = { (byte: UInt8) in byte == .slash || (orSpaces && byte == .space) }
        var rest = name.utf8.drop(while: isOuter)
        while rest.last.map(isOuter) == true { rest = rest.dropLast() }
        return rest.asText
    }
}

extension Content {
    /// Unlike `set`, refuses to replace a field, and to go past the limit.
    mutating func add(_ field: Field, line: Int?) throws {
        let count = fields.count
        try checked(line: line, Limit.fields.check(count + 1))
        set(field)
        guard fields.count > count else { throw ImportError(.repeated("a field"), line: line) }
    }

    /// Where the name is taken, the field gets `-2`, `-3` and so on.
    mutating func addNumbered(_ field: Field, line: Int?) throws {
        let base = NFC.normalize(field.name)
        var name = base
        var number = 1
        while self[name] != nil {
            number += 1
            name = "\(base)-\(number)"
        }
        try add(Field(name, field.value), line: line)
    }
}
