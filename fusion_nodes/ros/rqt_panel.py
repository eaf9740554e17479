"""The view model as Qt widgets."""

from typing import Any

from python_qt_binding.QtCore import QPointF, QRectF, Qt
from python_qt_binding.QtGui import QColor, QPainter, QPen, QPolygonF
from python_qt_binding.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from fusion_nodes.rules import RULES
from fusion_nodes.view.model import HISTORY, NONE_OF_THESE, ViewModel

_PALETTE = ["#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#17becf"]
_ROW, _NAMES = 22, 130  # pixels


class _Chart(QWidget):
    """Bars for the belief and for each cue, and under them the belief's recent history."""

    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self._model = model
        self._colours: dict[str, QColor] = {}
        self.setMinimumSize(480, 300)

    def paintEvent(self, _event: Any) -> None:
        painter, model = QPainter(self), self._model
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        bars, columns = model.bars(), [model.title, *model.sources]
        self._assign_colours(sorted({name for _, chances in model.history for name in chances}))
        unit = (self.width() - _NAMES) / (len(columns) + 1)
        for column, heading in enumerate(columns):
            left, width = _NAMES + unit * (column + (column > 0)), unit * (1 + (column == 0)) - 8
            painter.drawText(QRectF(left, 0, width, _ROW), Qt.AlignmentFlag.AlignVCenter, heading)
            for row, bar in enumerate(bars, 1):
                value = bar.cues.get(heading) if column else bar.probability
                if value is not None:
                    box = QRectF(left, row * _ROW + 2, width, _ROW - 4)
                    painter.fillRect(box, QColor(128, 128, 128, 35))
                    painter.fillRect(
                        QRectF(left, box.top(), width * value, box.height()),
                        self._colours[bar.name].lighter(130),
                    )
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{value:.2f}")
        for row, bar in enumerate(bars, 1):
            painter.drawText(
                QRectF(0, row * _ROW, _NAMES - 4, _ROW), Qt.AlignmentFlag.AlignVCenter, bar.name
            )
        top = (max(len(bars), 6) + 1.5) * _ROW
        painter.drawText(QRectF(0, top, _NAMES, _ROW), f"last {HISTORY:g} s")
        self._history(
            painter, QRectF(_NAMES, top, self.width() - _NAMES - 8, self.height() - top - 4)
        )

    def _history(self, painter: QPainter, box: QRectF) -> None:
        painter.fillRect(box, QColor(128, 128, 128, 25))
        history = self._model.history
        for name, colour in self._colours.items():
            points = [
                QPointF(
                    box.right() - (history[-1][0] - time) / HISTORY * box.width(),
                    box.bottom() - chances.get(name, 0) * box.height(),
                )
                for time, chances in history
            ]
            painter.setPen(QPen(colour, 1))
            painter.drawPolyline(QPolygonF(points))

    def _assign_colours(self, names: list[str]) -> None:
        """An object keeps its colour while it is in the history, even through a dropout."""
        self._colours = {name: colour for name, colour in self._colours.items() if name in names}
        for name in names:
            free = [each for each in map(QColor, _PALETTE) if each not in self._colours.values()]
            self._colours.setdefault(
                name, QColor("#999999") if name == NONE_OF_THESE or not free else free[0]
            )


class Panel(QWidget):
    def __init__(self, model: ViewModel, tuner: QWidget) -> None:
        super().__init__()
        self.setObjectName("FusionPanel")
        self.setWindowTitle("Intent fusion")
        self._model, self._chart = model, _Chart(model)
        self.rule, self.save = QComboBox(), QPushButton("Save parameters...")
        self.rule.addItems(list(RULES))
        self.notice, self._decision, self._health = QLabel(), QLabel(), QLabel()
        self._destination = QLabel()
        for label in (self.notice, self._destination, self._decision, self._health):
            label.setTextFormat(Qt.TextFormat.PlainText)  # transcripts are not markup
            label.setWordWrap(True)
        self._decision.setStyleSheet("font-weight: bold")
        controls, layout, halves = QHBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        halves.addLayout(layout, 3)
        halves.addWidget(tuner, 2)
        for widget in (QLabel("rule"), self.rule, self.save):
            controls.addWidget(widget)
        controls.addWidget(self.notice, 1)
        layout.addLayout(controls)
        layout.addWidget(self._chart, 1)
        layout.addWidget(self._destination)
        layout.addWidget(self._decision)
        layout.addWidget(self._health)

    def refresh(self) -> None:
        model, last = self._model, self._model.last_decision
        if model.posterior and not self.rule.view().isVisible():
            self.rule.setCurrentText(model.posterior.rule)
        self._destination.setText(model.destination)
        self._decision.setText(f"{last.tag}: {last.text}" if last else "No decision yet.")
        self._health.setText(
            "\n".join(f"{each.name}: {each.figures} {each.problem}" for each in model.health)
        )
        self._chart.update()
