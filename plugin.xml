<library path=".">
  <class name="Intent" type="fusion_nodes.ros.rqt_plugin.IntentPlugin" base_class_type="rqt_gui_py::Plugin">
    <description>Shows what the robot thinks a person means, and tunes the intent node.</description>
    <qtgui>
      <label>Intent fusion</label>
      <statustip>Posterior, cues, decisions and health of the intent node.</statustip>
    </qtgui>
  </class>
</library>
