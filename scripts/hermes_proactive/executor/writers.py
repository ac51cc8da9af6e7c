"""Find the writer for a write. This is the only place that imports one."""

from pkgutil import resolve_name

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.providers import PROVIDERS, ProviderContext
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.ports import Filer, Writer
from hermes_proactive.model.writes import Proposal, WriteResult, not_written


class ProviderWriter:
    """A `Writer` that hands each write to the provider of its source."""

    def __init__(self, runtime: Runtime) -> None:
        self._context = ProviderContext(
            home=runtime.home,
            settings=runtime.settings,
            owner=runtime.owner,
            secrets=secrets_of(runtime.store.binding),
        )

    def perform(self, proposal: Proposal) -> WriteResult:
        writer = self._writer_for(proposal.write.source)
        if writer is None:
            return not_written(Problem("write_changed"))
        return writer.perform(proposal)

    def happened(self, proposal: Proposal) -> bool:
        writer = self._writer_for(proposal.write.source)
        return writer is not None and writer.happened(proposal)

    def file_copy(self, proposal: Proposal) -> None:
        writer = self._writer_for(proposal.write.source)
        if isinstance(writer, Filer):
            writer.file_copy(proposal)

    def remove_double(self, proposal: Proposal) -> None:
        writer = self._writer_for(proposal.write.source)
        if isinstance(writer, Filer):
            writer.remove_double(proposal)

    def _writer_for(self, source_key: str) -> Writer | None:
        """None if the source is no longer linked."""
        for entry in self._context.settings.sources:
            provider = PROVIDERS[entry.type]
            if provider.writing is None:
                continue
            keys = [source.key for source in provider.sources(entry, self._context)]
            if source_key in keys:
                writer_class = resolve_name(provider.writing.writer)
                writer: Writer = writer_class(entry, self._context)
                return writer
        return None
