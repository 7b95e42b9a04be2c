import VaultCore

/// Why a file could not be read. It says where, and never quotes the file: any part of it may be a secret.
package struct ImportError: Error, Equatable, Sendable, CustomStringConvertible {
    package enum Cause: Equatable, Sendable {
        case empty
        case notText
        case notUnicode(encoding: String)
        case unknownFormat
        case foreign(ForeignFormat)
        case encrypted(by: Encryptor)
        /// A table or a list, in which no header has this role.
        case noColumn(for: String)
        /// The headers that the user chose.
        case noSuchColumn([String])
        case listingWithoutValues
        case joinedFiles
        case sealedVault
        case notAStore, noGPG, notDecrypted
        /// An earlier file gives the name other content.
        case nameInTwoFiles(EntryName, earlier: String)
        /// The YAML parser's own words, which never quote the file.
        case badYAML(String)
        /// The file ends inside this.
        case cutShort(String)
        case expected(String)
        case inDoubt(Doubt)
        /// Why a `${…}` cannot be filled in.
        case unfilled(String)
        case notFlat
        case noRows
        case mostlyEmpty
        case unclosedQuote
        /// The opening quote is on the error's line, and the one that closes it on `line`.
        case textAfterQuote(line: Int)
        /// What is given twice, such as "a key".
        case repeated(String)
        case cellCount(found: Int, expected: Int)
        /// `item` is "set 2", say.
        case missingField(String, item: String)
        case badPropertyList(String)
        case newerExport(version: Int)
        /// What the file would have to hold.
        case nothingFound(String)
        case notOneEntry(count: Int)
        /// An entry breaks one of the vault's rules or limits.
        case refused(VaultError)
    }

    package let cause: Cause
    package let line: Int?
    /// The outer form, such as "hex", when `line` counts in the text that it held.
    package var wrapper: String?

    /// The file, where the reader was told its name.
    package private(set) var source: String?

    package init(_ cause: Cause, line: Int? = nil) {
        self.cause = cause
        self.line = line
    }

    /// Readers throw this type, or the vault's own error for a rule that belongs to no one line.
    package init(from error: any Error) {
        switch error {
        case let error as ImportError: self = error
        case let error as VaultError: self.init(.refused(error))
        default: self.init(.unknownFormat)
        }
    }

    package func from(_ source: String?) -> ImportError {
        var error = self
        error.source = self.source ?? source
        return error
    }

    package var description: String {
        let place = [line.map { "line \($0)" }, wrapper.map { "inside the \($0)" }].compactMap { $0 }
        return place.isEmpty ? reason : "\(place.joined(separator: " ")): \(reason)"
    }

    package var reason: String {
        switch cause {
        case .empty: "the file is empty"
        case .notText: "the file is not text"
        case .notUnicode(let encoding): "the text is not valid \(encoding)"
        case .unknownFormat: "the format is not one that can be imported"
        case .foreign(let format): "the file seems to be \(format.rawValue), which cannot be imported"
        case .encrypted(let tool): "the file is still encrypted by \(tool.rawValue)"
        case .noColumn(let role):
            "the file seems to be a table or a list of items, but no column is known as the \(role)"
        case .noSuchColumn(let headers):
            "no table or list of items has \(headers.map { "'\($0.asLabel)'" }.joined(separator: " and ")) as a column"
        case .listingWithoutValues: "the file seems to be a listing from AWS, but it has names without values"
        case .nameInTwoFiles(let name, let earlier): "'\(name)' is also in \(earlier), with other content"
        case .joinedFiles: "a section starts in the middle of the line, as when two files are joined"
        case .sealedVault: "the file is a sealed vault"
        case .notAStore: "the folder holds no .gpg file, so it is not a pass store"
        case .noGPG: "a pass store needs gpg, which is not on PATH"
        case .notDecrypted: "gpg could not decrypt it"
        case .badYAML(let fault): fault
        case .cutShort(let part): "the file is cut short inside \(part)"
        case .expected(let what): "expected \(what)"
        case .inDoubt(let doubt): doubt.rawValue
        case .unfilled(let fault): fault
        case .notFlat: "a project takes a flat list of names and values, and this is nested"
        case .noRows: "the table has a header, but no rows"
        case .mostlyEmpty: "a file holds at most 2,000,000 lines without a letter or digit, and 32 MiB of them"
        case .unclosedQuote: "a quote is not closed"
        case .textAfterQuote(let end) where end == line: "text follows a closing quote"
        case .textAfterQuote(let end): "a quote is not closed, or text follows its end on line \(end)"
        case .repeated(let what): "\(what) is given twice"
        case .cellCount(let found, let expected): "the header has \(expected) columns, but this row has \(found)"
        case .missingField(let field, let item): "\(item) has no \(field)"
        case .badPropertyList(let fault): "the property list \(fault)"
        case .newerExport(let version): "the export has version \(version), which needs a newer vault"
        case .nothingFound(let what): "the file holds no \(what)"
        case .notOneEntry(let count): "one name was given, but the file holds \(count) entries"
        case .refused(let error): error.description
        }
    }
}

/// Applies one of the vault's rules to something that was read on `line`.
func checked<Value>(line: Int?, _ rule: @autoclosure () throws -> Value) throws -> Value {
    do { return try rule() } catch let error as VaultError { throw ImportError(.refused(error), line: line) }
}
